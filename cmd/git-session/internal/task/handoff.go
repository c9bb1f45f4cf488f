package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

func (s *State) applyHandoff(r *record.Record) {
	switch r.Kind {
	case record.KindPause:
		if !r.Pause.Automatic {
			s.Pause = r
		}
		if r.Pause.Next != "" {
			s.latestNext = r
		}
	case record.KindHandoff:
		if r.Provisional {
			s.report(r)
			return
		}
		s.supersede(&s.Handoffs, r)
		s.End = nil
		s.Pause = nil
		s.latestNext = nil
		s.SinceHandoff = nil
		for _, kind := range []record.Kind{record.KindNext, record.KindStep} {
			delete(s.lists, kind)
			delete(s.texts, kind)
		}
	case record.KindEnd:
		if latest := s.Handoffs.Latest(); latest != nil && latest.ID == r.Target {
			s.End = r
			if latest.Clock != s.handoffClocks[1] {
				s.handoffClocks = [2]int64{s.handoffClocks[1], latest.Clock}
			}
		}
		s.Kept = slices.DeleteFunc(s.Kept, func(k *record.Record) bool { return k.End.Worktree == r.End.Worktree })
		s.Carried = slices.DeleteFunc(s.Carried, func(c *record.Record) bool { return slices.Contains(r.Supersedes, c.ID) })
		if r.End.Carried != "" {
			s.Carried = append(s.Carried, r)
		} else if len(r.Dirty) > 0 {
			s.Kept = append(s.Kept, r)
		}
	case record.KindRestore:
		s.Carried = slices.DeleteFunc(s.Carried, func(c *record.Record) bool { return slices.Contains(r.Supersedes, c.ID) })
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

// ResumeSteps returns the steps that someone wrote down for resuming.
func (s *State) ResumeSteps() []Line {
	steps := s.standingHandoffs().lines(func(h *record.Handoff) []string { return h.Steps })
	for _, r := range s.List(record.KindStep) {
		steps = append(steps, Line{r, r.Text})
	}
	return steps
}

func (reg Register) lines(pick func(*record.Handoff) []string) []Line {
	var lines []Line
	for _, r := range slices.Backward(reg) {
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
func (s *State) StandingEnd(code Files, head string, hasWork bool) *record.Record {
	end := s.End
	if end == nil {
		return nil
	}
	isAtItsCommit := end.Commit == head && !hasWork
	if isAtItsCommit || end.End.Fingerprint == code.Fingerprint(nil, nil) {
		return end
	}
	return nil
}

// IsEarlier reports whether a record is from before the last two handoffs.
func (s *State) IsEarlier(r *record.Record) bool { return r.Clock < s.handoffClocks[0] }

// WasNoted reports whether the latest handoff was made knowing that a record no longer holds.
func (s *State) WasNoted(r *record.Record) bool {
	return slices.ContainsFunc(s.Handoffs, func(h *record.Record) bool { return slices.Contains(h.Handoff.Noted, record.Short(r.ID)) })
}

// report puts a handoff that the notes lack in the place of theirs. It names the Next that it replaces.
func (s *State) report(r *record.Record) {
	s.Reported = r
	if s.latestNext != nil && slices.Contains(r.Supersedes, s.latestNext.ID) {
		s.latestNext = nil
	}
}

func (s *State) standingHandoffs() Register {
	if s.Reported != nil {
		return Register{s.Reported}
	}
	return s.Handoffs
}

// Summary returns that of the latest handoff, if there is one.
func (s *State) Summary() string {
	if latest := s.standingHandoffs().Latest(); latest != nil {
		return latest.Text
	}
	return ""
}

// TrailKey is that of the restore record which says that carried conversations have left the remote.
const TrailKey = "trail"

// CarriedTrails returns the ends whose conversations are waiting on the remote.
func (s *State) CarriedTrails() []*record.Record {
	return list.Where(s.Records, func(end *record.Record) bool {
		isTaken := func(r *record.Record) bool { return r.Target == end.ID && r.Key == TrailKey }
		return end.Kind == record.KindEnd && end.End.Trail != "" && !slices.ContainsFunc(s.List(record.KindRestore), isTaken)
	})
}
