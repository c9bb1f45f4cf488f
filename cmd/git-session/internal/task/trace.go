package task

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// trace says whether missing parts are gone or only absent, and what removed them or where they are.
// The work is not missing after all if its own author has only taken some of it back.
func (c *change) trace(missing []*part, found finding) (traced finding, isMissing bool) {
	for _, p := range missing {
		found.Change, found.Cause, found.Place = c.tracePart(p)
		found.Loss = c.lossOf(p)
		found.IsIntact = false
		if found.Change == Absent || !c.isOwnChangeOfMind(p, found.Cause) {
			return found, true
		}
	}
	return found, false
}

func (c *change) tracePart(p *part) (Change, *Commit, Place) {
	taker := c.takerOf(p, c.done)
	if taker != nil {
		return Gone, taker, Place{}
	}
	if c.wasInHistory(p) {
		return Gone, c.mergeSince(), Place{}
	}
	if place, found := c.findElsewhere(p); found {
		return Absent, nil, place
	}
	if c.wasMadeHere() || c.wasLeftBehind(p) {
		return Gone, nil, Place{}
	}
	return Absent, nil, Place{}
}

// isOwnChangeOfMind reports whether a part went by its author's own later work, while other parts stand.
// A revert is none: a commit that says so, or that does nothing but undo another.
func (c *change) isOwnChangeOfMind(p *part, taker *Commit) bool {
	if !slices.ContainsFunc(c.parts, func(other *part) bool { return other.stands() && !other.IsMinor }) {
		return false
	}
	if taker == nil {
		return p.Commit == ""
	}
	if !taker.IsBy(c.done.Email()) || len(taker.Parents) > 1 || strings.HasPrefix(taker.Subject, "Revert") {
		return false
	}
	ofCommit := list.Where(c.parts, func(other *part) bool { return other.Commit == p.Commit })
	isLeft := func(other *part) bool { return other.stands() && !other.IsMinor }
	isOtherWork := func(e Edit) bool {
		return !isGeneratedName(e.Path) && !slices.ContainsFunc(ofCommit, func(other *part) bool { return other.Path == e.Path })
	}
	return taker.ID == "" || slices.ContainsFunc(ofCommit, isLeft) || slices.ContainsFunc(taker.Edits, isOtherWork)
}

func (c *change) wasInHistory(p *part) bool {
	history := c.past(c.done.At)
	_, hasCommit := history.places[p.Commit]
	return hasCommit && p.Commit != "" || slices.ContainsFunc(history.byPath[p.Path], func(e pastEdit) bool { return e.New == p.New && e.Old != p.New })
}

func (c *change) findElsewhere(p *part) (Place, bool) {
	worktree := Place{Kind: InWorktree}
	if c.done.Sketch != nil && !c.wasMadeHere() {
		worktree.Name = c.Code.PathOfWorktree(c.done.Sketch.Worktree)
	}
	atDone := list.Find(c.done.Files, func(f record.File) bool { return f.Path == p.Path })
	for _, place := range c.Code.Places(c.done.Branch) {
		if isAnothersCopy := place.Kind == InSnapshot && worktree.Name != ""; isAnothersCopy {
			continue
		}
		there := c.Code.BlobAt(place, p.Path)
		if there != c.Code.Blob(p.Path) && (there == atDone.Blob || c.isIn(p, there)) {
			return place, true
		}
	}
	for _, end := range c.State.Carried {
		if slices.Contains(record.Paths(end.Dirty), p.Path) && (p.Commit == "" || slices.Contains(end.Dirty, atDone)) {
			return Place{Kind: Carried, Name: end.End.Machine}, true
		}
	}
	return worktree, worktree.Name != ""
}

// wasLeftBehind reports whether the work's author has gone on without it: their branch, as it was at a later
// record of theirs, is in HEAD's history.
func (c *change) wasLeftBehind(p *part) bool {
	history := c.past(c.done.At)
	return slices.ContainsFunc(c.State.Records, func(r *record.Record) bool {
		if r.Clock <= c.done.Clock || r.Branch != c.done.Branch || !r.IsBy(c.done.Email()) {
			return false
		}
		if r.Handoff != nil && slices.Contains(r.Handoff.Noted, record.Short(c.done.ID)) && !c.standsInPart() {
			return true
		}
		_, isHere := history.places[r.Commit]
		return isHere && p.Commit != "" && r.End != nil && c.Basis.Branch == r.Branch
	})
}

func (c *change) wasMadeHere() bool {
	if c.done.Sketch == nil {
		return c.Code.WroteHere(c.done)
	}
	return c.done.Sketch.Worktree == c.Basis.WorktreeID
}
