package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// An ItemState is where an item stands.
type ItemState string

// The states of an item.
const (
	Todo    ItemState = "todo"
	Done    ItemState = "done"
	Stale   ItemState = "stale"
	Blocked ItemState = "blocked"
	Skipped ItemState = "skipped"
)

// An Item is one line of the checklist.
type Item struct {
	Key      string
	First    *record.Record // gives the text
	Feedback bool
	Paths    []string // files that it is expected to touch
	Changes  Register
	// Done is the latest record of a person finishing it, or nil.
	Done *record.Record
	// Taken says who is on it, until its state changes. It may be nil.
	Taken *record.Record
}

func (s *State) applyItem(r *record.Record) {
	item := s.items[r.Key]
	if item == nil {
		item = &Item{Key: r.Key, First: r}
		s.items[r.Key] = item
		s.Items = append(s.Items, item)
	}
	if r.Kind == record.KindTodo {
		item.Feedback = item.Feedback || r.Item != nil && r.Item.Feedback
		item.Paths = record.Distinct(item.Paths, record.Paths(r.Files))
		return
	}
	item.Taken = nil
	if r.Kind == record.KindTake {
		if r.Item != nil && !r.Item.Released {
			item.Taken = r
		}
		return
	}
	s.supersede(&item.Changes, r)
	if r.Kind != record.KindDone || r.IsConfirmation() && item.Done != nil {
		return
	}
	item.Done = r
	if r.Source == nil && !r.IsRecheck() {
		s.finishes = append(s.finishes, r)
	}
}

// Item returns the item with this key, or nil.
func (s *State) Item(key string) *Item { return s.items[key] }

// LastDone returns the latest record of a person finishing new work, of those that match.
// It is nil if there is none.
func (s *State) LastDone(email string, matches func(*record.Record) bool) *record.Record {
	const searched = 200
	for _, r := range slices.Backward(s.finishes[max(0, len(s.finishes)-searched):]) {
		if matches(r) && r.IsBy(email) {
			return r
		}
	}
	return nil
}

// Current returns the record that gives the item its state. Of concurrent ones,
// any other beats a done.
func (i *Item) Current() *record.Record {
	for _, r := range slices.Backward(i.Changes) {
		if r.Kind != record.KindDone {
			return r
		}
	}
	return cmp.Or(i.Changes.Latest(), i.First)
}

// IsManual reports whether only a person can say that the item is done.
func (i *Item) IsManual() bool {
	detail := i.Current().Item
	return detail != nil && detail.Manual
}

// Recorded returns the state that the records give the item, whatever the code says.
func (i *Item) Recorded() ItemState {
	switch i.Current().Kind {
	case record.KindBlock:
		return Blocked
	case record.KindSkip:
		return Skipped
	case record.KindDone:
		return Done
	}
	return Todo
}

// TakenBy returns the item that a reader took last and still has, or nil.
func (s *State) TakenBy(reader Reader) (taken *Item) {
	for _, item := range s.Items {
		if !reader.Holds(item.Taken) {
			continue
		}
		if taken == nil || item.Taken.Clock > taken.Taken.Clock {
			taken = item
		}
	}
	return taken
}
