package task

import (
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// trace says whether a missing change is gone or only absent, and what removed it or
// where it is.
func (c *change) trace() (Change, *Commit, Place) {
	files := c.tellingFiles()
	if cause, held := c.lossInHistory(files); held {
		return Gone, cause, Place{}
	}
	worktree := Place{Kind: InWorktree}
	if c.sketch != nil && !c.wasMadeHere() {
		worktree.Name = c.Code.PathOfWorktree(c.sketch.Worktree)
	}
	for _, place := range c.Code.Places(c.done.Branch) {
		isAnothersCopy := place.Kind == InSnapshot && worktree.Name != ""
		if !isAnothersCopy && c.isAt(place, files) {
			return Absent, nil, place
		}
	}
	for _, end := range c.State.Carried {
		if slices.ContainsFunc(files, func(f record.File) bool { return slices.Contains(end.Dirty, f) }) {
			return Absent, nil, Place{Kind: Carried, Name: end.End.Machine}
		}
	}
	if worktree.Name != "" {
		return Absent, nil, worktree
	}
	if c.wasMadeHere() {
		return Gone, nil, Place{}
	}
	return Absent, nil, Place{}
}

func (c *change) wasMadeHere() bool {
	if c.sketch == nil {
		return c.Code.WroteHere(c.done)
	}
	return c.sketch.Worktree == c.Basis.WorktreeID
}

// tellingFiles returns the files that the change altered and that differ now, as it left them.
func (c *change) tellingFiles() []record.File {
	const enough = 2 * maxSampled
	files := Changed(c.done.Files, c.Code)
	if c.sketch != nil && len(c.sketch.Before) > 0 {
		altered := record.Paths(c.sketch.Before)
		files = slices.DeleteFunc(files, func(f record.File) bool { return !slices.Contains(altered, f.Path) })
	}
	return list.First(files, enough)
}

// weight says how much of the change a version of a file shows: its added lines, less its
// removed ones.
func (c *change) weight(blob string) int {
	if c.size() == 0 {
		return 0
	}
	set := c.linesIn(record.File{Blob: blob})
	return count(c.sketch.Added.List(), set) - count(c.sketch.Removed.List(), set)
}

func (c *change) size() int {
	if c.sketch == nil {
		return 0
	}
	return len(c.sketch.Added.List()) + len(c.sketch.Removed.List())
}

// isMost reports whether a difference in weight amounts to the change.
func (c *change) isMost(weight int) bool { return weight > 0 && 2*weight >= c.size() }

// lossInHistory reports whether HEAD's history held the change, and returns the commit
// that took most of it away, if any shows.
func (c *change) lossInHistory(files []record.File) (cause *Commit, held bool) {
	history := c.past(c.done.At)
	lost := make([]int, len(history.commits))
	total := 0
	for _, f := range files {
		held = held || slices.ContainsFunc(history.byPath[f.Path], func(e pastEdit) bool { return e.New == f.Blob })
		for _, e := range history.editsAfter(f.Path, c.done) {
			loss := max(0, c.weight(e.Old)-c.weight(e.New))
			total += loss
			lost[e.place] += loss
			if e.Old == f.Blob {
				held = true
				lost[e.place]++
			}
		}
	}
	if len(lost) > 0 && slices.Max(lost) > 0 {
		cause = &history.commits[slices.Index(lost, slices.Max(lost))]
	}
	return cause, held || c.isMost(total)
}

func (c *change) isAt(place Place, files []record.File) bool {
	more := 0
	for _, f := range files {
		there := c.Code.BlobAt(place, f.Path)
		if there == f.Blob && (there != "" || len(files) == 1) {
			return true
		}
		// A file that is not there lacks the removed lines too, which shows nothing.
		if there != "" || f.Blob == "" {
			more += c.weight(there) - c.weight(c.Code.Blob(f.Path))
		}
	}
	return c.isMost(more)
}
