package task

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Line is one text out of a record that may hold several.
type Line struct {
	Record *record.Record
	Text   string
}

// A Next is something to do next.
type Next struct {
	Text string
	// Record is the one that says so. It is nil if this is simply the first open work.
	Record *record.Record
	// Item is the one that it stands for, if any.
	Item *Standing
	// Fates are those of the paths that it names, as far as they have gone.
	Fates []Fate
	// Overtaken are the items that were finished after it was said, and so may have done it.
	Overtaken []*Standing
}

// Flag says why it may no longer be true.
func (n Next) Flag() string {
	var parts []string
	named := slices.Clone(n.Fates)
	if n.Record != nil && n.Record.Handoff != nil { // its other files are those of its other lines
		named = slices.DeleteFunc(named, func(fate Fate) bool {
			return !strings.Contains(n.Text, path.Base(fate.Path)) && !slices.Contains(n.Record.Handoff.Files, fate.Path)
		})
	}
	if len(named) > 0 {
		parts = append(parts, text.List(list.Map(named, Fate.String)))
	}
	if count := len(n.Overtaken); count > 0 {
		parts = append(parts, "said before "+Quoted(n.Overtaken)+" "+text.Agree(count, "was", "were")+" finished")
	}
	return strings.Join(parts, "; ")
}

// Source returns the imported file that it is quoted from, until someone acts on it. Else it is nil.
func (n Next) Source() *record.Source {
	said := n.Record
	if n.Item != nil && n.Item.Taken != nil {
		return nil
	}
	if said == nil {
		said = n.Item.Current()
	}
	if said.Source == nil || said.Source.Digest == "" {
		return nil
	}
	return said.Source
}

// findNext is the one answer to "what is Next?": what was said, else the first open work.
func (v *View) findNext(j *Judge) {
	if v.Phase.IsClosed() {
		return
	}
	for _, line := range v.State.SaidNext() {
		next := Next{Text: line.Text, Record: line.Record, Item: v.itemSaying(line.Text)}
		if v.hasGivenWay(next) {
			continue
		}
		next.Overtaken = v.finishedAfter(next)
		if !v.Outline {
			next.Fates = j.fates(line.Record, line.Text)
		}
		v.Said = append(v.Said, next)
	}
	switch work := v.FirstWork(); {
	case len(v.Said) > 0:
		v.Next = &v.Said[0]
	case work != nil:
		v.Next = &Next{Text: work.Text(), Item: work}
	default:
		return
	}
	v.LastNext = v.Next.Text
	if v.Phase == PhaseMerged {
		v.Next = nil
	}
}

// NextText is empty if there is no Next.
func (v *View) NextText() string {
	if v.Next == nil {
		return ""
	}
	return v.Next.Text
}

// SaidNext returns all that people have said to do next, the most recent word first.
func (s *State) SaidNext() (next []Line) {
	switch said := s.latestNext; {
	case said == nil:
		next = s.standingHandoffs().lines(func(h *record.Handoff) []string { return h.Next })
	case said.Pause != nil:
		next = []Line{{said, said.Pause.Next}}
	default:
		next = []Line{{said, said.Text}}
	}
	for _, r := range s.List(record.KindNext) {
		next = append(next, Line{r, r.Text})
	}
	return next
}

// hasGivenWay reports whether a Next is about an item that is no longer to be worked on. One that
// was only drafted gives way to whichever item has since come first.
func (v *View) hasGivenWay(next Next) bool {
	r := next.Record
	if r.Handoff != nil && r.Handoff.NextItem != "" {
		work := v.FirstWork()
		return work == nil || work.Key != r.Handoff.NextItem
	}
	isOver := func(s *Standing) bool { return s != nil && !s.isFree(false) }
	if r.Pause != nil && r.Pause.ForItem && isOver(v.Item(r.Key)) {
		return true
	}
	return isOver(next.Item)
}

func (v *View) itemSaying(words string) *Standing {
	loose := text.Loose(words)
	alike := list.Find(v.Items, func(s *Standing) bool { return text.Loose(s.Text()) == loose })
	return cmp.Or(v.Item(record.ItemKey(v.Name, words)), alike)
}

// finishedAfter is empty for a Next that names an open item, which cannot be overtaken.
func (v *View) finishedAfter(next Next) []*Standing {
	if next.Item != nil {
		return nil
	}
	return list.Where(v.Items, func(s *Standing) bool { return s.WasFinishedAfter(next.Record) })
}

// WasFinishedAfter reports whether someone finished the item, as new work, after a record.
func (i *Item) WasFinishedAfter(r *record.Record) bool {
	return i.Recorded() == Done && i.Done.Clock >= r.Clock && i.Done.Source == nil && !i.Done.IsRecheck()
}

// isFree reports whether the reader could work on the item. One that was edited is work only
// while the checks fail.
func (s *Standing) isFree(areChecksFailing bool) bool {
	if s.Change == Edited {
		return areChecksFailing && !s.IsAnothers
	}
	return s.Open && !s.IsAnothers
}

// InHand returns the item to work on: one that the reader has taken, unless there is feedback
// before it; else the one that a pause names; else feedback; else the first that is open.
// It is never another's, and is nil if none is free.
func (v *View) InHand(areChecksFailing bool) *Standing {
	var feedback, taken, paused, first, listed *Standing
	for _, s := range v.Items {
		if !s.isFree(areChecksFailing) {
			continue
		}
		if v.isMerelyListed(s) {
			listed = cmp.Or(listed, s)
		} else {
			first = cmp.Or(first, s)
		}
		switch {
		case s.Feedback:
			feedback = cmp.Or(feedback, s)
		case s.Taken != nil:
			taken = cmp.Or(taken, s)
		}
		if v.State.Pause != nil && v.State.Pause.Key == s.Key {
			paused = s
		}
	}
	if feedback != nil && feedback.Taken != nil {
		return feedback
	}
	if feedback != nil {
		return cmp.Or(paused, feedback)
	}
	return cmp.Or(taken, paused, first, listed)
}

// FirstWork returns the item to work on, else the first criterion that nobody has marked, else
// nil. An item that is only to be rechecked is never Next, and nor is one that an imported file merely lists.
func (v *View) FirstWork() *Standing {
	if v.State.Closed != nil {
		return nil
	}
	if item := v.InHand(false); item != nil && !v.isMerelyListed(item) {
		return item
	}
	if brief := v.State.Revisions().Latest(); brief != nil && brief.Source != nil && brief.Source.IsNotNext {
		return nil
	}
	return list.Find(v.Criteria, func(s *Standing) bool { return v.Item(s.Key) == nil })
}

// isMerelyListed reports whether an item came from a file that does not say to do it next, and nobody has acted on it.
func (v *View) isMerelyListed(s *Standing) bool {
	source := s.Current().Source
	isPausedAt := v.State.Pause != nil && v.State.Pause.Key == s.Key
	return source != nil && source.IsNotNext && s.Taken == nil && !isPausedAt
}

// ToTake returns the item that a bare take means: the reader's own, else the one that Next stands
// for, else the first. It is nil if there is none.
func (v *View) ToTake() *Standing {
	isTaken := v.First != nil && v.First.Taken != nil
	if isTaken || v.Next == nil {
		return v.First
	}
	return cmp.Or(v.Next.Item, v.First)
}
