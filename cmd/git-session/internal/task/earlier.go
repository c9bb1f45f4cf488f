package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// partsOf returns the parts of a done record. For one of an earlier release, it makes them from what that
// does hold: a part for each file if the blobs can be read, and else one for the whole sketch.
func (j *Judge) partsOf(done *record.Record) []*part {
	sketch := cmp.Or(done.Sketch, new(record.Sketch))
	if len(sketch.Parts) > 0 {
		return list.Map(sketch.Parts, newPart)
	}
	before := sketch.Before
	if done.Sketch == nil {
		before = j.filesBefore(done)
	}
	if len(before) == 0 { // it was bound to files that it had not changed
		existing := list.Where(done.Files, func(f record.File) bool { return f.Blob != "" })
		return list.Map(list.First(existing, maxParts), func(f record.File) *part {
			return newPart(record.Part{Path: f.Path, Old: f.Blob, New: f.Blob})
		})
	}
	var revisions []Revision
	for _, old := range list.First(before, maxParts) {
		now := list.Find(done.Files, func(f record.File) bool { return f.Path == old.Path })
		revisions = append(revisions, Revision{
			Edit:   Edit{Path: old.Path, Old: old.Blob, New: now.Blob},
			Before: j.Code.Lines(record.File{Blob: old.Blob}),
			After:  j.Code.Lines(now),
		})
	}
	isUnreadable := func(r Revision) bool { return r.Before.Unreadable || r.After.Unreadable }
	// An item that was done again has newer files than its sketch.
	isOfSketch := !done.IsRecheck() && !slices.ContainsFunc(revisions, isUnreadable)
	if sketch.Added+sketch.Removed != "" && !isOfSketch {
		first := revisions[0]
		whole := newPart(record.Part{Path: first.Path, Old: first.Old, New: first.New, Added: sketch.Added, Removed: sketch.Removed})
		whole.others = list.Map(revisions[1:], func(r Revision) string { return r.Path })
		return []*part{whole}
	}
	return list.Map(PartsOf([]Patch{{Revisions: revisions}}, func(path string) (before, now Lines, found bool) {
		r := list.Find(revisions, func(r Revision) bool { return r.Path == path })
		return r.Before, r.After, true
	}), newPart)
}

// filesBefore finds in the history what a record with no sketch had changed its files from. Such a
// record may list a teammate's files too, which are left out.
func (j *Judge) filesBefore(done *record.Record) (before []record.File) {
	history := j.past(j.State.Records[0].At)
	for _, f := range done.Files {
		edits := history.byPath[f.Path]
		if made := slices.IndexFunc(edits, func(e pastEdit) bool { return e.New == f.Blob }); made >= 0 {
			if history.commits[edits[made].place].IsBy(done.Email()) {
				before = append(before, record.File{Path: f.Path, Blob: edits[made].Old})
			}
			continue
		}
		// It was never committed as it was, so what the record's commit had is from before.
		if _, isHere := history.places[done.Commit]; isHere && slices.Contains(done.Dirty, f) {
			old := j.Code.Blob(f.Path)
			for _, e := range history.editsAfter(f.Path, done) {
				old = e.Old
			}
			before = append(before, record.File{Path: f.Path, Blob: old})
		}
	}
	return before
}
