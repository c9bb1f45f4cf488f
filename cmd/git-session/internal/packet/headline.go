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
	h := Headline{Place: f.place(p), Goal: p.Progress.CurrentGoal, Verify: verifyLine(f, p), Checklist: checklistLine(p.Checklist)}
	if len(p.Progress.Next) > 0 {
		h.Next = p.Progress.Next[0].Text
	} else if f.State.Closed == nil {
		h.Next = p.Checklist.First
	}
	first := h.Next
	if f.State.Pause != nil && f.State.Pause.Key == p.Checklist.FirstID || slices.ContainsFunc(p.Checklist.Items, isOpenFeedback) {
		first = cmp.Or(p.Checklist.First, first)
	}
	switch {
	case p.Empty:
		h.Closing = `Nothing is saved for this task yet. Begin with: git session note --goal "what you are after"`
	case len(p.Attention) > 0:
		h.Closing = fmt.Sprintf("%s %s attention. First: %s", text.Count(len(p.Attention), "thing"), text.Agree(len(p.Attention), "needs", "need"), p.Attention[0].Fix)
	case first != "":
		h.Closing = "Ready to resume. First: " + text.Shorten(first, 160)
	default:
		h.Closing = `Ready to resume, but no next step is recorded. Add one with: git session todo "the next step"`
	}
	h.shorten(maxHeadline)
	return h
}

func isOpenFeedback(i Item) bool {
	return i.Feedback && (i.State == task.Todo || i.State == task.Stale)
}

func (h *Headline) shorten(limit int) {
	for _, line := range []*string{&h.Place, &h.Goal, &h.Next, &h.Verify, &h.Checklist, &h.Closing} {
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
	if p.Sync.Notes == NoRemote {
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
	branch := "branch " + p.Sync.Branch
	if p.Sync.Branch == NoUpstream {
		branch = "branch not pushed"
	}
	return strings.Join(append(parts, notes, branch), " · ")
}

// String gives "1 of 3 done, 1 to do, 1 stale".
func (c Counts) String() string {
	line := fmt.Sprintf("%d of %d done", c.Done, c.Total)
	for _, part := range []struct {
		count int
		label string
	}{{c.Todo, "to do"}, {c.Stale, "stale"}, {c.Blocked, "blocked"}, {c.Skipped, "skipped"}} {
		if part.count > 0 {
			line += fmt.Sprintf(", %d %s", part.count, part.label)
		}
	}
	return line
}

// Bar draws the share of items that are done or skipped. It is full only if all are.
func (c Counts) Bar() string {
	const cells = 10
	filled := cells * (c.Done + c.Skipped) / max(c.Total, 1)
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", cells-filled) + "]"
}

func checklistLine(c Checklist) string {
	switch {
	case c.Counts.Total == 0:
		return ""
	case c.First == "":
		return c.Counts.String()
	}
	return fmt.Sprintf("%s · first: %s (%s)", c.Counts, text.Shorten(c.First, 200), record.Short(c.FirstID))
}

// StateWords gives an item's state as a sentence has it.
func StateWords(state task.ItemState) string {
	if state == task.Todo {
		return "to do"
	}
	return string(state)
}
