package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/record"
)

func (s *State) applyHandoff(r *record.Record) {
	switch r.Kind {
	case record.KindPause:
		if !r.Pause.Automatic {
			s.Pause = r
		}
		if r.Pause.Next != "" {
			s.pauseNext = r
		}
	case record.KindHandoff:
		s.supersede(&s.Handoffs, r)
		s.End = nil
		s.Pause = nil
		s.pauseNext = nil
		s.SinceHandoff = nil
		for _, kind := range []record.Kind{record.KindNext, record.KindStep} {
			delete(s.lists, kind)
			delete(s.texts, kind)
		}
	case record.KindEnd:
		if latest := s.Handoffs.Latest(); latest != nil && latest.ID == r.Target {
			s.End = r
		}
		s.Kept = slices.DeleteFunc(s.Kept, func(k *record.Record) bool { return k.End.Worktree == r.End.Worktree })
		s.Carried = slices.DeleteFunc(s.Carried, func(c *record.Record) bool { return slices.Contains(r.Supersedes, c.ID) })
		if r.End.Carried != "" {
			s.Carried = append(s.Carried, r)
		} else if len(r.Dirty) > 0 {
			s.Kept = append(s.Kept, r)
		}
	case record.KindRestore:
		s.appendText(r)
	}
}

// HoldsCarried reports whether a worktree made or restored the snapshot of an end.
func (s *State) HoldsCarried(end *record.Record, worktree string) bool {
	return end.End.Worktree == worktree || slices.ContainsFunc(s.List(record.KindRestore), func(r *record.Record) bool {
		return r.Target == end.ID && r.Key == worktree
	})
}

// EndOfSession returns the end of a session's handoff: the one that made commit
// if there is one, else the latest, else nil.
func (s *State) EndOfSession(session, commit string) (end *record.Record) {
	for _, r := range s.Records {
		if r.Kind == record.KindEnd && r.Session == session && (end == nil || end.Commit != commit) {
			end = r
		}
	}
	return end
}

// A Line is one text out of a record that may hold several.
type Line struct {
	Record *record.Record
	Text   string
}

// Next returns what to do next, the most recent word first. An action that is
// also an item leaves the list when the item is finished.
func (s *State) Next(code Code) []Line {
	var next []Line
	if s.pauseNext != nil {
		next = append(next, Line{s.pauseNext, s.pauseNext.Pause.Next})
	} else {
		next = s.handoffLines(func(h *record.Handoff) []string { return h.Next })
	}
	for _, r := range s.List(record.KindNext) {
		next = append(next, Line{r, r.Text})
	}
	return slices.DeleteFunc(next, func(line Line) bool {
		item := s.Item(record.ItemKey(s.Name, line.Text))
		return s.Closed != nil || item != nil && item.Current().Clock > line.Record.Clock && item.State(code).IsSettled()
	})
}

// ResumeSteps returns the steps that someone wrote down for resuming.
func (s *State) ResumeSteps() []Line {
	steps := s.handoffLines(func(h *record.Handoff) []string { return h.Steps })
	for _, r := range s.List(record.KindStep) {
		steps = append(steps, Line{r, r.Text})
	}
	return steps
}

func (s *State) handoffLines(pick func(*record.Handoff) []string) []Line {
	var lines []Line
	for _, r := range slices.Backward(s.Handoffs) {
		for _, line := range pick(r.Handoff) {
			lines = append(lines, Line{r, line})
		}
	}
	return lines
}

// HandoffCommit returns the commit of the latest handoff, which must exist.
func (s *State) HandoffCommit() string { return cmp.Or(s.End, s.Handoffs.Latest()).Commit }

// StandingEnd returns the latest end if the code is as it left it, since only then do
// the choices made in it still hold. Otherwise it returns nil.
func (s *State) StandingEnd(code Code, head string, hasWork bool) *record.Record {
	end := s.End
	if end != nil && (end.End.Fingerprint == code.Fingerprint(nil, nil) || end.Commit == head && !hasWork) {
		return end
	}
	return nil
}
