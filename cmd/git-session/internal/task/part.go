package task

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

const (
	// maxParts bounds the parts of a record, and partSample the lines of each.
	maxParts   = 48
	partSample = 12
)

// A Patch is what one commit, or the uncommitted work, did.
type Patch struct {
	Commit    string
	Revisions []Revision
}

// PatchOf reads a commit's edits. Of a very large one it takes a sample.
func PatchOf(c Commit, lines func(record.File) Lines) Patch {
	return Patch{Commit: c.ID, Revisions: list.Map(spread(c.Edits, 4*maxParts), func(e Edit) Revision {
		return Revision{Edit: e, Before: lines(record.File{Blob: e.Old}), After: lines(record.File{Path: e.Path, Blob: e.New})}
	})}
}

// A Span is the stretch of work that parts are taken from. It gives each file as it was before
// that began, and as it is now. A file that is not part of the work is not found.
type Span func(path string) (before, now Lines, found bool)

// PartsOf splits patches into parts, of which a bounded number is kept. A part has the lines that
// are new in the span and still stand at its end. One whose work has all been replaced is left out.
func PartsOf(patches []Patch, span Span) []record.Part {
	var major, minor []record.Part
	for _, patch := range patches {
		for _, part := range patch.parts(span) {
			if part.IsMinor {
				minor = append(minor, part)
			} else {
				major = append(major, part)
			}
		}
	}
	major = fairShare(major, maxParts)
	return append(major, spread(minor, min(maxParts/4, maxParts-len(major)))...)
}

// fairShare keeps some parts of every commit.
func fairShare(parts []record.Part, limit int) []record.Part {
	rank := make(map[record.Part]int)
	counts := make(map[string]int)
	for _, part := range parts {
		rank[part] = counts[part.Commit]
		counts[part.Commit]++
	}
	slices.SortStableFunc(parts, func(a, b record.Part) int { return rank[a] - rank[b] })
	return list.First(parts, limit)
}

// A draft is a part with all its lines.
type draft struct {
	Revision
	added, removed []uint32
	// size counts the lines that it added, or else those that it removed.
	size int
	// hadLines says that it had some when it was made.
	hadLines bool
}

func (p Patch) parts(span Span) (parts []record.Part) {
	var drafts []draft
	total := 0
	for _, d := range p.drafts() {
		before, now, found := span(d.Path)
		if found && d.limit(before, now) {
			drafts = append(drafts, d)
			total += d.size
		}
	}
	for _, d := range drafts {
		parts = append(parts, record.Part{
			Commit:  p.Commit,
			Path:    d.Path,
			Old:     d.Old,
			New:     d.New,
			Added:   record.HashesOf(spread(d.added, partSample)),
			Removed: record.HashesOf(spread(d.removed, partSample)),
			IsMinor: d.size < 3 && 4*d.size < total,
		})
	}
	return parts
}

// drafts takes no line that only moved between the patch's files. Those of generated files count only
// where nothing else was changed.
func (p Patch) drafts() []draft {
	revisions := list.Where(p.Revisions, func(r Revision) bool { return r.Old != r.New })
	if written := list.Where(revisions, func(r Revision) bool { return !r.isGenerated() }); len(written) > 0 {
		revisions = written
	}
	arrived, left := make(lineSet), make(lineSet)
	drafts := list.Map(revisions, func(r Revision) draft {
		d := draft{Revision: r}
		if !r.Before.Unreadable && !r.After.Unreadable {
			d.added = fresh(r.After.Hashes, setOf(r.Before.Hashes))
			d.removed = fresh(r.Before.Hashes, setOf(r.After.Hashes))
			arrived.add(d.added)
			left.add(d.removed)
		}
		return d
	})
	for i := range drafts {
		d := &drafts[i]
		d.added = list.Where(d.added, func(line uint32) bool { return !left[line] })
		d.removed = list.Where(d.removed, func(line uint32) bool { return !arrived[line] })
		d.hadLines = len(d.added)+len(d.removed) > 0
	}
	return drafts
}

// limit keeps the lines that the span as a whole adds and removes, and reports whether anything is left.
func (d *draft) limit(before, now Lines) bool {
	if !d.hadLines {
		return true
	}
	wasThere := setOf(before.Hashes, before.pairs())
	isThere := setOf(now.Hashes, now.pairs())
	hadAdded := len(d.added) > 0
	d.added = list.Where(d.added, func(line uint32) bool { return isThere[line] && !wasThere[line] })
	d.removed = list.Where(d.removed, func(line uint32) bool { return !isThere[line] })
	if hadAdded && len(d.added) == 0 {
		return false
	}
	if !hadAdded {
		d.removed = list.Where(d.removed, func(line uint32) bool { return wasThere[line] })
	}
	d.size = cmp.Or(len(d.added), len(d.removed))
	if len(d.removed) == 0 && hadAdded && d.Old != "" {
		d.removed = list.Where(fresh(d.Before.pairs(), setOf(d.After.pairs())), func(pair uint32) bool { return !isThere[pair] })
	}
	return d.size > 0
}
