package task

import (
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

// IsSettled reports whether nothing is left to do about the item.
func (s ItemState) IsSettled() bool { return s == Done || s == Skipped }

// Code is the content of the work tree, against which records are judged.
type Code interface {
	// Blob returns the id of a file's content, or "" if it is absent.
	Blob(path string) string
	// Fingerprint identifies the files that match paths, or all if there are
	// none, leaving out those listed in without.
	Fingerprint(paths []string, without []record.File) string
}

// An Item is one line of the checklist.
type Item struct {
	Key      string
	First    *record.Record // gives the text
	Feedback bool
	Paths    []string // files that it is expected to touch
	Changes  Register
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
	s.supersede(&item.Changes, r)
	if r.Kind == record.KindDone && !r.IsConfirmation() && r.Source == nil {
		s.lastDone = r
	}
}

// Item returns the item with this key, or nil.
func (s *State) Item(key string) *Item { return s.items[key] }

// LastDone returns the latest record of someone finishing an item, or nil.
func (s *State) LastDone() *record.Record { return s.lastDone }

// Current returns the record that gives the item its state. Of concurrent ones,
// any other beats a done.
func (i *Item) Current() *record.Record {
	for _, r := range slices.Backward(i.Changes) {
		if r.Kind != record.KindDone {
			return r
		}
	}
	if latest := i.Changes.Latest(); latest != nil {
		return latest
	}
	return i.First
}

// IsManual reports whether only a person can say that the item is done.
func (i *Item) IsManual() bool {
	detail := i.Current().Item
	return detail != nil && detail.Manual
}

// State judges the item against the code. With nil code nothing is stale.
func (i *Item) State(code Code) ItemState {
	switch current := i.Current(); current.Kind {
	case record.KindBlock:
		return Blocked
	case record.KindSkip:
		return Skipped
	case record.KindDone:
		if code == nil {
			return Done
		}
		wholeTree := current.Item != nil && current.Item.Fingerprint != ""
		if len(Changed(current.Files, code)) > 0 || wholeTree && current.Item.Fingerprint != code.Fingerprint(nil, nil) {
			return Stale
		}
		return Done
	}
	return Todo
}

// Changed returns the files whose content is no longer as recorded.
func Changed(files []record.File, code Code) []record.File {
	var changed []record.File
	for _, f := range files {
		if code.Blob(f.Path) != f.Blob {
			changed = append(changed, f)
		}
	}
	return changed
}

// Open returns the items that are to do or stale, with feedback first.
func (s *State) Open(code Code) []*Item {
	var feedback, others []*Item
	for _, item := range s.Items {
		switch state := item.State(code); {
		case state != Todo && state != Stale:
		case item.Feedback:
			feedback = append(feedback, item)
		default:
			others = append(others, item)
		}
	}
	return append(feedback, others...)
}

// FirstOpen returns the item to work on: the one that a pause names, else the
// first of Open. It is nil if nothing is open.
func (s *State) FirstOpen(code Code) *Item {
	open := s.Open(code)
	if s.Pause != nil && slices.Contains(open, s.Item(s.Pause.Key)) {
		return s.Item(s.Pause.Key)
	}
	if len(open) == 0 {
		return nil
	}
	return open[0]
}

// Finished makes r a done record that holds while its files do.
func Finished(r record.Record, files []record.File, detail record.Item, code Code) record.Record {
	r.Kind = record.KindDone
	r.Files = record.Limited(files, record.MaxFiles)
	if len(files) >= record.MaxFiles {
		detail.Fingerprint = code.Fingerprint(nil, nil)
	}
	if detail != (record.Item{}) {
		r.Item = &detail
	}
	return r
}
