package task

import (
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// maxSampled bounds the added lines of a sketch, and the removed ones.
const maxSampled = 32

// A Revision is one file before and after a change.
type Revision struct {
	Edit
	Before, After Lines
}

func (r Revision) isGenerated() bool {
	return r.Before.Generated || r.After.Generated || isGeneratedName(r.Path)
}

// NewSketch samples the lines that are new to the files, and those that are gone from
// them. Where none is gone, the pairs of lines that the change split count as removed.
func NewSketch(revisions []Revision) *record.Sketch {
	sketch := new(record.Sketch)
	var written, generated []Revision
	for _, r := range revisions {
		if r.Old == r.New {
			continue
		}
		sketch.Before = append(sketch.Before, record.File{Path: r.Path, Blob: r.Old})
		switch {
		case r.Before.Unreadable || r.After.Unreadable:
		case r.isGenerated():
			generated = append(generated, r)
		default:
			written = append(written, r)
		}
	}
	for _, sampled := range [][]Revision{written, generated} {
		if sketch.Added+sketch.Removed == "" {
			sketch.Added, sketch.Removed = sampleChange(sampled, revisions)
		}
	}
	return sketch
}

func sampleChange(sampled, all []Revision) (added, removed record.Hashes) {
	before := func(r Revision) []uint32 { return r.Before.Hashes }
	after := func(r Revision) []uint32 { return r.After.Hashes }
	only := func(here, there func(Revision) []uint32) record.Hashes {
		known := make(lineSet)
		for _, r := range all {
			known.add(there(r))
		}
		var lists [][]uint32
		for _, r := range sampled {
			lists = append(lists, fresh(here(r), known))
		}
		return sample(lists...)
	}
	added = only(after, before)
	removed = only(before, after)
	if removed != "" || added == "" {
		return added, removed
	}
	pairsBefore := func(r Revision) []uint32 {
		if r.Old == "" || r.New == "" {
			return nil
		}
		return r.Before.pairs()
	}
	return added, only(pairsBefore, func(r Revision) []uint32 { return r.After.pairs() })
}

// fresh returns the hashes that are not known yet, and adds them to those that are.
func fresh(hashes []uint32, known lineSet) (found []uint32) {
	for _, hash := range hashes {
		if !known[hash] {
			known[hash] = true
			found = append(found, hash)
		}
	}
	return found
}

// Sample returns some of a file's lines, spread over the whole of it.
func Sample(lines Lines) record.Hashes { return sample(fresh(lines.Hashes, make(lineSet))) }

// sample gives each list an equal share, as far as it can use one.
func sample(lists ...[]uint32) record.Hashes {
	lists = spread(slices.DeleteFunc(lists, func(list []uint32) bool { return len(list) == 0 }), maxSampled)
	slices.SortStableFunc(lists, func(a, b []uint32) int { return len(a) - len(b) })
	var chosen []uint32
	for i, list := range lists {
		chosen = append(chosen, spread(list, (maxSampled-len(chosen))/(len(lists)-i))...)
	}
	return record.HashesOf(chosen)
}

// spread returns at most limit entries, at even distances.
func spread[T any](list []T, limit int) []T {
	chosen := make([]T, min(len(list), limit))
	for i := range chosen {
		chosen[i] = list[i*len(list)/len(chosen)]
	}
	return chosen
}

// isGeneratedName knows lock files, and the usual places of what programs write.
func isGeneratedName(file string) bool {
	for _, ending := range []string{".lock", "-lock.json", "-lock.yaml", ".lockfile", "go.sum", ".min.js", ".min.css", ".map", ".pb.go", "_pb2.py", ".snap"} {
		if strings.HasSuffix(file, ending) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder == "vendor" || folder == "node_modules" || folder == "dist" || folder == "generated"
	})
}
