package task

import (
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// This file says what became of one part.

// A partState is that, from the best to the worst.
type partState int

const (
	partIntact    partState = iota // all its lines stand
	partEdited                     // over a quarter do
	partRewritten                  // fewer do, and something else is in their place
	partRemoved                    // its file is deleted
	partUndone                     // fewer do, and what it replaced is back
)

// A part is a [record.Part] being judged.
type part struct {
	record.Part
	added, removed []uint32
	// others are further files in which its lines may be, for a record that does not say which holds which.
	others []string
	state  partState
	// homes are the files that its lines are in now, besides its own.
	homes []string
}

func newPart(p record.Part) *part {
	return &part{Part: p, added: p.Added.List(), removed: p.Removed.List()}
}

func (p *part) stands() bool { return p.state <= partEdited }

// isIn reports whether a version of the part's file holds most of it.
func (j *Judge) isIn(p *part, blob string) bool {
	if blob == p.New || len(p.added)+len(p.removed) == 0 {
		return blob == p.New
	}
	lines := j.linesIn(record.File{Blob: blob})
	if len(p.added) > 0 {
		return 2*count(p.added, lines) > len(p.added)
	}
	return blob != "" && lines != nil && 2*count(p.removed, lines) < len(p.removed)
}

// judgeParts gives each part its state. Since is the record or the commit that they are from.
func (j *Judge) judgeParts(parts []*part, since *record.Record) {
	for _, p := range parts {
		p.state = j.stateOf(p, since)
	}
	for _, p := range parts {
		isSibling := func(other *part) bool { return other.Commit == p.Commit && other.stands() && !other.IsMinor }
		if p.state == partRemoved && p.Old == "" && !slices.ContainsFunc(parts, isSibling) {
			p.state = partUndone
		}
	}
}

func (j *Judge) stateOf(p *part, since *record.Record) partState {
	if j.Code.Blob(p.Path) == p.New && p.others == nil {
		return partIntact
	}
	var sets []lineSet
	for _, path := range append([]string{p.Path}, p.others...) {
		now := j.nameNow(record.File{Path: path, Blob: p.New}, since)
		if now != "" {
			sets = append(sets, j.linesNow(now))
		}
		if now != "" && now != path {
			p.homes = append(p.homes, now)
		}
	}
	isAsBefore := j.Code.Blob(p.Path) == p.Old && len(p.homes)+len(p.others) == 0
	isBack := len(p.removed) > 0 && 2*count(p.removed, sets...) >= len(p.removed)
	if len(p.added) > 0 {
		standing := j.countStanding(p, sets, since)
		switch {
		case standing == len(p.added):
			return partIntact
		case 4*standing > len(p.added):
			return partEdited
		}
	}
	switch {
	case len(sets) == 0 && p.New != "":
		return partRemoved
	case isAsBefore || isBack:
		return partUndone
	case len(p.added) > 0 && sets[0] != nil:
		return partRewritten
	case len(p.removed) > 0 && count(p.removed, sets...) == 0:
		return partIntact
	}
	return partEdited // it has no lines, or the file's cannot be read
}

// nameNow follows a file through renames, also by its content alone. It is empty for one that is deleted.
func (j *Judge) nameNow(file record.File, since *record.Record) string {
	if j.Code.Blob(file.Path) != "" {
		return file.Path
	}
	if file.Blob == "" {
		return ""
	}
	if fate, known := j.past(since.At).fate(file.Path, j.Code); known {
		return fate.To
	}
	return j.Code.PathOf(file.Blob)
}

// countStanding counts a part's lines that are in its own files. If those are few, it also counts the ones
// that have moved: that a commit which changed its file put in another.
func (j *Judge) countStanding(p *part, sets []lineSet, since *record.Record) int {
	standing := count(p.added, sets...)
	if 4*standing > len(p.added) {
		return standing
	}
	var homes []string
	for _, e := range j.besideEdits(p, since) {
		now := j.linesNow(e.Path)
		if count(p.added, append(slices.Clip(sets), now)...) == standing {
			continue
		}
		before := j.linesIn(record.File{Blob: e.Old})
		arrived := setOf(list.Where(p.added, func(line uint32) bool { return now[line] && !before[line] }))
		sets = append(slices.Clip(sets), arrived)
		if more := count(p.added, sets...); more > standing {
			standing = more
			homes = append(homes, e.Path)
		}
	}
	if 4*standing > len(p.added) {
		p.homes = append(p.homes, homes...)
	}
	return standing
}

// besideEdits returns what was done to other files by the commits that have changed a part's, and the
// files that a pass has seen its lines in.
func (j *Judge) besideEdits(p *part, since *record.Record) (edits []Edit) {
	const maxFiles = 100
	history := j.past(since.At)
	for _, path := range append([]string{p.Path}, p.others...) {
		for _, own := range history.editsAfter(path, since) {
			edits = append(edits, list.Where(history.commits[own.place].Edits, func(e Edit) bool { return e.Path != path && e.New != "" })...)
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return len(a.Old) - len(b.Old) }) // new files first
	edits = list.First(edits, maxFiles)
	for _, confirmation := range j.State.confirmationsOf(since) {
		edits = append(edits, list.Map(confirmation.moved, func(path string) Edit { return Edit{Path: path} })...)
	}
	return edits
}

// takerOf returns the latest commit that took a part out of its file, or nil if none shows. A merge never does.
func (j *Judge) takerOf(p *part, since *record.Record) *Commit {
	const maxRead = 40
	history := j.past(since.At)
	for _, path := range slices.Concat(p.homes, []string{p.Path}, p.others) {
		for _, e := range list.First(history.editsAfter(path, since), maxRead) {
			if j.shareIn(p, e.Old) > j.shareIn(p, e.New) && e.To == "" {
				return &history.commits[e.place]
			}
		}
	}
	return nil
}

// shareIn says how much of a part a version of a file shows. Only the order of the answers has a meaning.
func (j *Judge) shareIn(p *part, blob string) int {
	if blob == p.New {
		return len(p.added) + 1
	}
	lines := j.linesIn(record.File{Blob: blob})
	switch {
	case len(p.added) > 0:
		return count(p.added, lines)
	case len(p.removed) > 0:
		return -count(p.removed, lines)
	case blob == p.Old:
		return -1
	}
	return 0
}
