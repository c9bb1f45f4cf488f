package task

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A Change says what became of the work that finished an item.
type Change string

// What can become of it.
const (
	Unbound Change = "unbound" // it rests on no file
	Same    Change = "same"    // its files are as they were at done, or at a pass since
	Gone    Change = "gone"    // it was here, and is missing
	Absent  Change = "absent"  // it is missing, and may be elsewhere
	Edited  Change = "edited"  // anything else
)

// A finding is a Change with its grounds.
type finding struct {
	Change Change
	// Differing are the item's files that are not as they were, and Moved the files that
	// its lines have gone to.
	Differing, Moved []string
	// Fate is that of the first differing file, if that is no longer there.
	Fate *Fate
	// Cause is the commit that edited or removed the change, if one is known.
	Cause *Commit
	// Place is where an absent change is.
	Place Place
}

// find has no answer where there is no code to look at.
func (j *Judge) find(item *Item) finding {
	switch {
	case len(item.Done.Files) == 0:
		return finding{Change: Unbound}
	case j.Code == nil:
		return finding{}
	}
	return j.examine(item)
}

func (j *Judge) examine(item *Item) finding {
	done := item.Done
	differing := record.Paths(Changed(done.Files, j.Code))
	if j.isAsIn(done) || j.wasConfirmed(done) {
		return finding{Change: Same}
	}
	c := &change{Judge: j, done: done, sketch: done.Sketch}
	isMissing := c.isMissing()
	// A confirmation of format 1's first release is a done record, and hides nothing.
	if !isMissing && item.Current() != done && j.isAsIn(item.Current()) {
		return finding{Change: Same}
	}
	found := finding{Change: Edited, Differing: differing, Moved: c.moved}
	history := j.past(time.Time{})
	if len(differing) > 0 {
		if fate, known := c.fateOf(differing[0]); known {
			found.Fate = &fate
		}
		if edits := history.editsAfter(differing[0], done); len(edits) > 0 {
			found.Cause = &history.commits[edits[0].place]
		}
	}
	if isMissing {
		found.Change, found.Cause, found.Place = c.trace()
	}
	return found
}

// isAsIn reports whether the files of a done record are as it lists them.
func (j *Judge) isAsIn(done *record.Record) bool {
	if done.Item != nil && done.Item.Fingerprint != "" { // they were too many to list
		return done.Item.Fingerprint == j.Code.Fingerprint(nil, nil)
	}
	return len(Changed(done.Files, j.Code)) == 0
}

func (j *Judge) wasConfirmed(done *record.Record) bool {
	for _, c := range slices.Backward(j.State.confirmationsOf(done)) {
		differs := func(path string) bool { return c.blobs[path] != j.Code.Blob(path) }
		if done.Item != nil && done.Item.Fingerprint != "" {
			if c.content == j.Code.Fingerprint(nil, nil) {
				return true
			}
		} else if !slices.ContainsFunc(done.Files, func(f record.File) bool { return differs(f.Path) }) && !slices.ContainsFunc(c.moved, differs) {
			return true
		}
	}
	return false
}

// Changed returns the files whose content is no longer as recorded.
func Changed(files []record.File, code Files) []record.File {
	var changed []record.File
	for _, f := range files {
		if code.Blob(f.Path) != f.Blob {
			changed = append(changed, f)
		}
	}
	return changed
}

// A change is the work of one done record, being looked for.
type change struct {
	*Judge
	done   *record.Record
	sketch *record.Sketch // nil in a record of the first release
	moved  []string
}

func (c *change) isMissing() bool {
	if c.sketch == nil {
		return c.isMissingByBlobs()
	}
	isDeleted := c.followRenames()
	added := c.sketch.Added.List()
	removed := c.sketch.Removed.List()
	if len(c.moved) == 0 && len(c.sketch.Before) > 0 && len(Changed(c.sketch.Before, c.Code)) == 0 {
		// All is as before, but the lines of a file that it created may have a new home.
		isCreated := func(f record.File) bool { return f.Blob == "" }
		return !slices.ContainsFunc(c.sketch.Before, isCreated) || !c.findMoved(added, nil)
	}
	if len(added)+len(removed) == 0 {
		return isDeleted
	}
	var sets []lineSet
	for _, path := range slices.Concat(record.Paths(c.done.Files), c.moved) {
		sets = append(sets, c.linesNow(path))
	}
	isReadable := func(f record.File) bool { return c.linesNow(f.Path) != nil }
	if !slices.ContainsFunc(c.sketch.Before, isReadable) {
		return false // there is no telling
	}
	createdStays := slices.ContainsFunc(c.sketch.Before, func(f record.File) bool { return f.Blob == "" && c.Code.Blob(f.Path) != "" })
	if 4*count(added, sets...) > len(added) {
		return false
	}
	isBack := 2*count(removed, sets...) >= len(removed)
	if isDeleted || isBack && !createdStays {
		return !c.findMoved(added, sets)
	}
	return false
}

// followRenames notes where the item's files have gone, and reports whether they are all deleted.
func (c *change) followRenames() (allDeleted bool) {
	existed := 0
	exist := 0
	for _, f := range c.done.Files {
		if f.Blob == "" {
			continue
		}
		existed++
		if c.Code.Blob(f.Path) != "" {
			exist++
		} else if fate, _ := c.fateOf(f.Path); fate.To != "" {
			exist++
			// Renaming it back undoes a change that was a rename.
			if !slices.Contains(record.Paths(c.done.Files), fate.To) {
				c.moved = append(c.moved, fate.To)
			}
		}
	}
	return existed > 0 && exist == 0
}

// fateOf also knows a rename by the content alone.
func (c *change) fateOf(path string) (Fate, bool) {
	if c.Code.Blob(path) != "" {
		return Fate{}, false
	}
	fate, known := c.past(c.done.At).fate(path, c.Code)
	i := slices.IndexFunc(c.done.Files, func(f record.File) bool { return f.Path == path })
	if blob := c.done.Files[i].Blob; !known && blob != "" {
		fate.To = c.Code.PathOf(blob)
	}
	return fate, known || fate.To != ""
}

// findMoved reports whether over a quarter of the added lines stand, counting the files
// that were made since, or that they were seen in at a pass.
func (c *change) findMoved(added []uint32, sets []lineSet) bool {
	candidates := c.past(c.done.At).madeAfter(c.done)
	for _, confirmation := range c.State.confirmationsOf(c.done) {
		candidates = append(candidates, confirmation.moved...)
	}
	var moved []string
	standing := count(added, sets...)
	for _, path := range candidates {
		with := append(slices.Clip(sets), c.linesNow(path))
		if more := count(added, with...); more > standing {
			standing = more
			sets = with
			moved = append(moved, path)
		}
	}
	stands := 4*standing > len(added)
	if stands {
		c.moved = append(c.moved, moved...)
	}
	return stands
}

// isMissingByBlobs serves a record with no sketch. It may list files that were not the
// item's, so it is enough that half are deleted or as before, if no other has changed.
func (c *change) isMissingByBlobs() bool {
	c.followRenames()
	changed := Changed(c.done.Files, c.Code)
	history := c.past(c.State.Records[0].At)
	isUndone := func(f record.File) bool {
		now := c.Code.Blob(f.Path)
		if now == "" {
			fate, _ := c.fateOf(f.Path)
			return fate.To == ""
		}
		edits := history.byPath[f.Path]
		if made := slices.IndexFunc(edits, func(e pastEdit) bool { return e.New == f.Blob }); made >= 0 {
			return slices.ContainsFunc(edits[made:], func(e pastEdit) bool { return e.Old == now })
		}
		// It was never committed as it was, so what the record's commit had is from before.
		since := history.editsAfter(f.Path, c.done)
		_, sameLine := history.places[c.done.Commit]
		return sameLine && slices.Contains(c.done.Dirty, f) && (len(since) == 0 || since[len(since)-1].Old == now)
	}
	return len(changed) > 0 && 2*len(changed) >= len(c.done.Files) && !slices.ContainsFunc(changed, func(f record.File) bool { return !isUndone(f) })
}
