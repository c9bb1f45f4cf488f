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

// Confirmation returns the one record that makes these edited items done again, for as
// long as their files stay as they are. It rewrites no sketch.
func Confirmation(items []*Standing, code Files) record.Record {
	r := record.Record{Kind: record.KindConfirm, Text: text.Count(len(items), "item") + " rechecked"}
	r.Content = code.Fingerprint(nil, nil)
	var paths []string
	for _, item := range items {
		r.Confirms = append(r.Confirms, record.Confirmed{ID: confirmedID(item.Done), Moved: item.Moved})
		paths = append(append(paths, record.Paths(item.Done.Files)...), item.Moved...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		r.Files = append(r.Files, record.File{Path: path, Blob: code.Blob(path)})
	}
	return r
}
