package task

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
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
	// IsIntact says that every line of the work stands, whatever else has changed in its files.
	IsIntact bool
	// Differing are the item's files that are not as they were, and Moved the files that
	// its lines have gone to.
	Differing, Moved []string
	// Fate is that of the first differing file, if that is no longer there.
	Fate *Fate
	// Cause is the commit that edited or removed the change, if one is known.
	Cause *Commit
	// Loss is the part of the work that is no longer there, if any.
	Loss Loss
	// Place is where an absent change is.
	Place Place
}

// A Loss is a part that was undone, removed or rewritten.
type Loss struct {
	// Commit did the work. It is empty if that is not known.
	Commit string
	Path   string
	// IsRewrite says that something else stands in the place of all the item's lines.
	IsRewrite bool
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
	if j.isAsIn(done) {
		return finding{Change: Same, IsIntact: true}
	}
	if j.wasConfirmed(done) {
		return finding{Change: Same}
	}
	c := &change{Judge: j, done: done, parts: j.partsOf(done)}
	j.judgeParts(c.parts, done)
	found := c.edited()
	if missing := c.missing(); len(missing) > 0 {
		if traced, isMissing := c.trace(missing, found); isMissing {
			return traced
		}
	}
	// A confirmation of format 1's first release is a done record, and hides nothing.
	if item.Current() != done && j.isAsIn(item.Current()) {
		return finding{Change: Same}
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
	done  *record.Record
	parts []*part
}

// edited describes work that is there, or as much of it as the user has left.
func (c *change) edited() finding {
	found := finding{Change: Edited, Differing: record.Paths(Changed(c.done.Files, c.Code)), IsIntact: len(c.parts) > 0}
	for _, p := range c.parts {
		found.Moved = record.Distinct(found.Moved, p.homes)
		found.IsIntact = found.IsIntact && p.state == partIntact
	}
	for _, f := range Changed(c.done.Files, c.Code) {
		now := c.nameNow(f, c.done)
		if now != "" && !slices.Contains(record.Paths(c.done.Files), now) {
			found.Moved = record.Distinct(found.Moved, []string{now})
		}
		if f.Path == found.Differing[0] && now != f.Path {
			found.Fate = &Fate{Path: f.Path, To: now}
		}
	}
	history := c.past(time.Time{})
	for _, path := range list.First(found.Differing, 1) {
		if edits := history.editsAfter(path, c.done); len(edits) > 0 {
			found.Cause = &history.commits[edits[0].place]
		}
	}
	lost := list.Find(c.parts, func(p *part) bool { return !p.IsMinor && p.state >= partRemoved })
	if !c.standsInPart() {
		lost = list.Find(c.parts, func(p *part) bool { return !p.IsMinor })
	}
	if lost != nil {
		found.Loss = c.lossOf(lost)
		found.Loss.IsRewrite = lost.state == partRewritten
		found.Cause = cmp.Or(c.takerOf(lost, c.done), found.Cause)
	}
	return found
}

func (c *change) standsInPart() bool { return slices.ContainsFunc(c.parts, (*part).stands) }

// missing returns the parts for want of which the work is not done: those that matter and are undone.
// With none of those, it is all of them if the item's files are all deleted, or are not the user's at all.
func (c *change) missing() []*part {
	major := list.Where(c.parts, func(p *part) bool { return !p.IsMinor })
	isOnOwnBranch := c.Base != "" && c.Basis.Branch != c.Base
	isUndone := func(p *part) bool {
		lostConflict := p.state == partRewritten && isOnOwnBranch && c.takerOf(p, c.done) == nil && c.isAsInBase(p)
		return p.state == partUndone || lostConflict
	}
	if undone := list.Where(major, isUndone); len(undone) > 0 {
		return undone
	}
	if c.standsInPart() {
		return nil
	}
	isDeleted := !slices.ContainsFunc(c.parts, func(p *part) bool { return p.state != partRemoved })
	if isDeleted || !slices.ContainsFunc(major, c.wasReplaced) {
		return major
	}
	return nil
}

// wasReplaced tells a part that someone rewrote from one that never came here, or that lost to the other
// side of a conflict.
func (c *change) wasReplaced(p *part) bool {
	if c.takerOf(p, c.done) != nil {
		return true
	}
	now := c.Code.Blob(p.Path)
	history := c.past(c.done.At)
	isOwnVersion := slices.ContainsFunc(history.editsAfter(p.Path, c.done), func(e pastEdit) bool {
		return e.New == now && history.commits[e.place].IsBy(c.done.Email())
	})
	if c.Base == "" || c.Basis.Branch == c.Base {
		return isOwnVersion
	}
	wasResolved := !slices.ContainsFunc(history.byPath[p.Path], func(e pastEdit) bool { return e.New == now }) && c.mergeSince() != nil
	return (isOwnVersion || wasResolved) && !c.isAsInBase(p)
}

func (c *change) isAsInBase(p *part) bool {
	places := append(c.Code.Places(c.Base), Place{Kind: OnBranch, Name: c.Base, ID: "refs/heads/" + c.Base})
	return slices.ContainsFunc(places, func(place Place) bool {
		return place.IsBranch(c.Base) && c.Code.BlobAt(place, p.Path) == c.Code.Blob(p.Path)
	})
}

// mergeSince returns the first merge after the item was done, or nil.
func (c *change) mergeSince() *Commit {
	history := c.past(c.done.At)
	for place := len(history.commits) - 1; place >= 0; place-- {
		if len(history.commits[place].Parents) > 1 && history.isAfter(place, c.done) {
			return &history.commits[place]
		}
	}
	return nil
}

// lossOf names a part's commit as HEAD's history has it, since it may have been rebased, or made after the record.
func (c *change) lossOf(p *part) Loss {
	loss := Loss{Commit: p.Commit, Path: p.Path}
	history := c.past(c.done.At)
	if _, isHere := history.places[p.Commit]; isHere && p.Commit != "" {
		return loss
	}
	for _, e := range slices.Backward(list.First(history.byPath[p.Path], 20)) {
		if made := history.commits[e.place]; made.IsBy(c.done.Email()) && c.isIn(p, e.New) && !c.isIn(p, e.Old) {
			loss.Commit = cmp.Or(made.ID, loss.Commit)
			break
		}
	}
	return loss
}
