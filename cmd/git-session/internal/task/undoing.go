package task

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// maxWatched bounds the user's own commits that are looked after.
const maxWatched = 100

// An Undoing is someone else's commit that has taken back work of the user's.
type Undoing struct {
	By Commit `json:"by"`
	// Undone are the user's commits, the newest first.
	Undone []Commit `json:"undone"`
}

// Undoings finds them in the history of some code, among the commits that are suspect. What has been
// put back since is not undone.
func Undoings(code History, isOwn, isSuspect func(Commit) bool) (found []Undoing) {
	j := &Judge{Inputs: Inputs{Code: code}, State: Fold("", nil), sets: make(map[string]lineSet)}
	history := j.past(time.Time{})
	watched := make(map[int]bool)
	for place, c := range history.commits {
		if len(watched) < maxWatched && len(c.Edits) > 0 && isOwn(c) {
			watched[place] = true
		}
	}
	for place, c := range history.commits {
		if isOwn(c) || !isSuspect(c) {
			continue
		}
		undoing := Undoing{By: c}
		for _, earlier := range j.overwritten(c, place, watched) {
			if own := history.commits[earlier]; j.wasUndoneBy(own, c) {
				undoing.Undone = append(undoing.Undone, own)
			}
		}
		if undoing.Undone != nil {
			found = append(found, undoing)
		}
	}
	return found
}

// overwritten returns the places of the watched commits of whose change to some file a later one took most away.
func (j *Judge) overwritten(later Commit, place int, watched map[int]bool) (places []int) {
	for _, edit := range list.First(later.Edits, maxWatched) {
		for _, own := range j.history.byPath[edit.Path] {
			if own.place <= place || !watched[own.place] || slices.Contains(places, own.place) || edit.To != "" {
				continue
			}
			isLost := func(p *part) bool { return j.shareIn(p, edit.Old) > j.shareIn(p, edit.New) && !j.isIn(p, edit.New) }
			if slices.ContainsFunc(j.partsBefore(Commit{Edits: []Edit{own.Edit}}, later), isLost) {
				places = append(places, own.place)
			}
		}
	}
	slices.Sort(places)
	return places
}

func (j *Judge) wasUndoneBy(own, later Commit) bool {
	since := &record.Record{Commit: own.ID, At: own.At}
	parts := j.partsBefore(own, later)
	j.judgeParts(parts, since)
	return slices.ContainsFunc(parts, func(p *part) bool {
		if p.IsMinor || p.state != partUndone {
			return false
		}
		taker := j.takerOf(p, since)
		return taker != nil && taker.ID == later.ID
	})
}

// partsBefore returns a commit's parts, with the lines that still stood when a later one was made.
func (j *Judge) partsBefore(own, later Commit) []*part {
	patch := PatchOf(own, j.Code.Lines)
	return list.Map(PartsOf([]Patch{patch}, func(path string) (before, now Lines, found bool) {
		r := list.Find(patch.Revisions, func(r Revision) bool { return r.Path == path })
		if i := slices.IndexFunc(later.Edits, func(e Edit) bool { return e.Path == path }); i >= 0 {
			return r.Before, j.Code.Lines(record.File{Blob: later.Edits[i].Old}), true
		}
		return r.Before, r.After, true
	}), newPart)
}

// Holds returns a test for whether some files hold the work of a branch: most of each part that matters. The
// commits are the branch's own, and tip gives its files. It is nil if the branch has no such part.
func Holds(commits []Commit, tip func(path string) string, lines func(record.File) Lines) func(blob func(path string) string) bool {
	j := &Judge{Inputs: Inputs{Code: linesOnly{lines: lines}}, sets: make(map[string]lineSet)}
	var parts []*part
	for _, c := range commits {
		patch := PatchOf(c, lines)
		parts = append(parts, list.Map(PartsOf([]Patch{patch}, func(path string) (before, now Lines, found bool) {
			r := list.Find(patch.Revisions, func(r Revision) bool { return r.Path == path })
			return r.Before, lines(record.File{Blob: tip(path)}), true
		}), newPart)...)
	}
	parts = list.Where(parts, func(p *part) bool { return !p.IsMinor })
	if len(parts) == 0 {
		return nil
	}
	return func(blob func(string) string) bool {
		return !slices.ContainsFunc(parts, func(p *part) bool { return blob(p.Path) != tip(p.Path) && !j.isIn(p, blob(p.Path)) })
	}
}

// linesOnly is a history that knows blobs, and nothing else.
type linesOnly struct {
	NoHistory
	lines func(record.File) Lines
}

func (l linesOnly) Lines(file record.File) Lines { return l.lines(file) }
