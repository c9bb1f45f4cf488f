package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// OwnEdits returns what one person has changed since a record, and never a teammate's work.
// Changed is all that differs from that moment, and commits are those made since, newest
// first, after the uncommitted edits.
func OwnEdits(changed []Edit, commits []Commit, isOwn func(Commit) bool, since *record.Record) []Edit {
	p := newPast(commits)
	wasDirty := make(map[record.File]bool, len(since.Dirty))
	for _, f := range since.Dirty {
		wasDirty[f] = true
	}
	var own, discarded []Edit
	for _, whole := range changed {
		edits := p.byPath[whole.Path]
		if !slices.ContainsFunc(edits, func(e pastEdit) bool { return !isOwn(commits[e.place]) }) {
			// With no edit at all, it came with a merge or another branch.
			if len(edits) > 0 {
				own = append(own, whole)
			} else if wasDirty[record.File{Path: whole.Path, Blob: whole.Old}] {
				discarded = append(discarded, whole)
			}
			continue
		}
		// A teammate changed the file too, so only the latest run of own edits counts.
		var run Edit
		for _, e := range edits {
			c := commits[e.place]
			isEarlierWork := c.ID != "" && c.Authored.Before(since.At) || wasDirty[record.File{Path: e.Path, Blob: e.New}]
			if isNew := isOwn(c) && !isEarlierWork; isNew && run.Path == "" {
				run = e.Edit
			} else if isNew {
				run.Old = e.Old
			} else if run.Path != "" {
				break
			}
		}
		if run.Old != run.New {
			own = append(own, run)
		}
	}
	// Throwing uncommitted edits away is the work only where there is no other.
	if len(own) == 0 {
		return discarded
	}
	return own
}
