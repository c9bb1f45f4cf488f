package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// maxHeadline bounds each opening line, so that Goal, Next and Verify always sit
// in the first 2,000 bytes.
const maxHeadline = 460

func (f *Facts) headline(p *Packet) Headline {
	h := Headline{Place: f.place(p), Goal: p.Progress.CurrentGoal, Next: f.Next(), Verify: verifyLine(f, p)}
	if len(p.Progress.Next) > 0 {
		h.Next = p.Progress.Next[0].Text
		h.NextFlag = p.Progress.Next[0].Flag
	}
	h.Checklist = checklistLine(p.Checklist, h.Next)
	h.Closing = f.closing(p, h.Next)
	h.shorten(maxHeadline)
	return h
}

// closing is the last line: the thing to do first.
func (f *Facts) closing(p *Packet, next string) string {
	var fixes []string
	for _, a := range p.Attention {
		if a.Kind == Fix && !slices.Contains(fixes, a.Fix) {
			fixes = append(fixes, a.Fix)
		}
	}
	first := next
	if f.State.Pause != nil && f.State.Pause.Key == p.Checklist.FirstID || slices.ContainsFunc(p.Checklist.Items, isOpenFeedback) {
		first = cmp.Or(p.Checklist.First, first)
	}
	switch {
	case f.wait() != "":
		return "Paused. First: " + f.wait()
	case len(f.Elsewhere) > 0 && len(fixes) == 0 && (f.Elsewhere[0].CutFrom || !f.hasTraces()):
		return "There is nothing to resume here. For " + f.Elsewhere[0].Task + ": " + f.Elsewhere[0].Command
	case p.Empty && len(f.Trail)+len(f.AddedTodos) == 0 && (len(fixes) == 0 || len(f.Elsewhere) == 0):
		return p.emptiness + ` Begin with: git session note --goal "..."`
	case len(fixes) > 0:
		return fmt.Sprintf("%s %s attention. First: %s", text.Count(len(fixes), "thing"), text.Agree(len(fixes), "needs", "need"), fixes[0])
	case f.State.Closed != nil:
		return "Nothing is left to do here. Begin another task with: git session start TASK"
	case first == "" && slices.ContainsFunc(f.Open(), f.IsAnothers):
		return "Every open item is taken by another session. To take one over: git session take ITEM"
	case first == "" && len(f.Trail) > 0:
		return "Ready to resume. First: go on from where " + f.Trail[0].Agent + " stopped, as captured above"
	case first == "" && len(f.AddedTodos) > 0:
		return fmt.Sprintf("Ready to resume. First: the TODO at %s:%d", f.ToUser(f.AddedTodos[0].Path), f.AddedTodos[0].Line)
	case first != "":
		return "Ready to resume. First: " + text.Shorten(first, 160)
	}
	return `Ready to resume, but no next step is recorded. Add one with: git session note --next "the next step"`
}

func (f *Facts) emptiness() string {
	if f.hasTraces() {
		return "Work is under way, as above, but nobody has recorded any."
	}
	if len(f.Elsewhere) > 0 {
		return "This branch has no task yet."
	}
	return "Nothing is saved for this task yet."
}

func isOpenFeedback(i Item) bool { return i.Feedback && i.Open }

func (h *Headline) shorten(limit int) {
	for _, line := range []*string{&h.Place, &h.Goal, &h.Next, &h.NextFlag, &h.Verify, &h.Checklist, &h.Closing} {
		*line = text.Shorten(text.OneLine(*line), limit)
	}
}

func (f *Facts) place(p *Packet) string {
	parts := []string{p.Task + " on " + cmp.Or(p.Branch, "detached HEAD "+record.Short(f.Head))}
	if p.Task == p.Branch {
		parts[0] = p.Task
	}
	if p.Parent != "" {
		parts = append(parts, "on top of "+p.Parent)
	}
	switch p.Status {
	case task.StatusBlocked:
		parts = append(parts, "BLOCKED")
	case task.StatusDone, task.StatusAbandoned:
		parts = append(parts, "closed, "+string(p.Status))
	}
	if p.Sync.Private {
		parts = append(parts, "private")
	}
	if p.Sync.Notes == NoRemote && p.Sync.Private {
		return strings.Join(append(parts, "branch "+branchWords(p.Sync)), " · ")
	} else if p.Sync.Notes == NoRemote {
		return strings.Join(append(parts, "no remote"), " · ")
	}
	notes := "notes " + p.Sync.Notes
	if p.Sync.Notes == Offline || p.Sync.Notes == Unchecked {
		if f.FetchedAt.IsZero() {
			notes += ", never fetched"
		} else {
			notes += ", fetched " + text.Ago(f.FetchedAt, f.Now)
		}
	}
	return strings.Join(append(parts, notes, "branch "+branchWords(p.Sync)), " · ")
}

func checklistLine(c Checklist, next string) string {
	switch {
	case c.Tally.Total == 0:
		return ""
	case c.First == "" || text.Loose(c.First) == text.Loose(next):
		return c.Tally.String()
	}
	return fmt.Sprintf("%s · first: %s (%s)", c.Tally, text.Shorten(c.First, 200), record.Short(c.FirstID))
}

// branchWords says "current" only on this run's word from the remote.
func branchWords(s Sync) string {
	switch {
	case s.BranchGone:
		return "gone from the remote"
	case s.Branch == NoUpstream:
		return "not pushed"
	case s.Branch == Current && !s.BranchChecked:
		return Unchecked
	}
	return s.Branch
}
