package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A confirmation is the files on which a done record's change was seen to stand.
type confirmation struct {
	blobs   map[string]string // by path; shared by all that one record confirms
	moved   []string
	content string
}

func (s *State) applyConfirmation(r *record.Record) {
	blobs := make(map[string]string, len(r.Files))
	for _, f := range r.Files {
		blobs[f.Path] = f.Blob
	}
	for _, confirmed := range r.Confirms {
		s.confirmations[confirmed.ID] = append(s.confirmations[confirmed.ID], confirmation{blobs, confirmed.Moved, r.Content})
	}
}

func confirmedID(done *record.Record) string {
	return done.ID[:min(len(done.ID), record.ConfirmedLength)]
}

func (s *State) confirmationsOf(done *record.Record) []confirmation {
	return s.confirmations[confirmedID(done)]
}

// Confirmable returns the items to recheck that a pass speaks for: those that were not
// checked by hand, and whose differing files it covers.
func (j *Judge) Confirmable(covers func(path string) bool) []*Item {
	return slices.DeleteFunc(j.Having(Edited), func(item *Item) bool {
		found := j.Item(item)
		return item.IsManual() || slices.ContainsFunc(slices.Concat(found.Differing, found.Moved), func(path string) bool { return !covers(path) })
	})
}

// Confirmation returns the one record that makes these edited items done again, for as
// long as their files stay as they are. It rewrites no sketch.
func (j *Judge) Confirmation(items []*Item) record.Record {
	r := record.Record{Kind: record.KindConfirm, Text: text.Count(len(items), "item") + " rechecked"}
	r.Content = j.Sight.Fingerprint(nil, nil)
	var paths []string
	for _, item := range items {
		moved := j.Item(item).Moved
		r.Confirms = append(r.Confirms, record.Confirmed{ID: confirmedID(item.Done), Moved: moved})
		paths = append(append(paths, record.Paths(item.Done.Files)...), moved...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		r.Files = append(r.Files, record.File{Path: path, Blob: j.Sight.Blob(path)})
	}
	return r
}
