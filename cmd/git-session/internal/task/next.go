package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Line is one text out of a record that may hold several.
type Line struct {
	Record *record.Record
	Text   string
}

// RecordedNext returns what people have said to do next, the most recent word first, less
// what has given way: an action that is an item which is no longer open, or is another's.
func (j *Judge) RecordedNext() []Line {
	s := j.State
	if s.Closed != nil {
		return nil
	}
	var next []Line
	switch said := s.latestNext; {
	case said == nil:
		next = s.Handoffs.lines(func(h *record.Handoff) []string { return h.Next })
	case said.Pause == nil:
		next = []Line{{said, said.Text}}
	case !said.Pause.ForItem || !j.hasGivenWay(s.Item(said.Key)):
		next = []Line{{said, said.Pause.Next}}
	}
	for _, r := range s.List(record.KindNext) {
		next = append(next, Line{r, r.Text})
	}
	return slices.DeleteFunc(next, func(line Line) bool { return j.hasGivenWay(s.itemSaying(line.Text)) })
}

func (j *Judge) hasGivenWay(item *Item) bool {
	return item != nil && (!j.IfFailing(false).Item(item).Open || j.IsAnothers(item))
}

func (s *State) itemSaying(words string) *Item {
	loose := text.Loose(words)
	if i := slices.IndexFunc(s.Items, func(item *Item) bool { return text.Loose(item.First.Text) == loose }); i >= 0 {
		return cmp.Or(s.Item(record.ItemKey(s.Name, words)), s.Items[i])
	}
	return nil
}

// Next is the one answer to "what is Next?": what was recorded, else the first open work.
// It is empty if there is none.
func (j *Judge) Next() string {
	if recorded := j.RecordedNext(); len(recorded) > 0 {
		return recorded[0].Text
	}
	return j.FirstWork()
}

// FirstWork returns the first open item, else the first criterion that nobody has marked.
// An item that is only to be rechecked is never Next.
func (j *Judge) FirstWork() string {
	if j.State.Closed != nil {
		return ""
	}
	if item := j.IfFailing(false).FirstOpen(); item != nil {
		return item.First.Text
	}
	for _, criterion := range j.State.Brief().Acceptance {
		if j.State.Item(record.ItemKey(j.State.Name, criterion)) == nil {
			return criterion
		}
	}
	return ""
}

// FinishedAfter returns the items that were finished after a Next was said, and so may
// have overtaken it. One that names an open item cannot be overtaken.
func (s *State) FinishedAfter(next Line) []*Item {
	if s.itemSaying(next.Text) != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Items), func(item *Item) bool {
		return item.Recorded() != Done || item.Done.Clock < next.Record.Clock || item.Done.Source != nil || item.Done.IsRecheck()
	})
}
