package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

var mergesCache = store.Cache[[]mergesInto]{Name: "merges", Version: 2}

// maxMergeSearch bounds the commits, of the branches and of their base, that are compared.
const maxMergeSearch = 2000

// A Merge is how a branch came into its base. With no commit, it has not.
type Merge struct {
	Commit string `json:"commit,omitempty"`
	// IsWhole says that the one commit holds all of the branch, as a squash or a merge does.
	IsWhole bool `json:"whole,omitempty"`
	// IsOnLine says that the tip is on the base's own line, as it is after a fast-forward,
	// but also if the branch never had a commit.
	IsOnLine bool `json:"on_line,omitempty"`
	// At is when Commit was made, and Author the address of who wrote it.
	At     time.Time `json:"at,omitzero"`
	Author string    `json:"author,omitempty"`
	// Began is when the branch's first commit was made, if the base has them only as other commits.
	Began time.Time `json:"began,omitzero"`
	// HasMoved says that the base has commits that the branch lacks.
	HasMoved bool `json:"moved,omitempty"`
}

// mergesInto are the answers for one base, by tip.
type mergesInto struct {
	Base string           `json:"base"`
	Tips map[string]Merge `json:"tips"`
}

// MergedInto finds, with a fixed number of processes, which tips a base holds: by ancestry,
// or as a squash or a rebase. Answers are kept by the two tips.
func (h *Reader) MergedInto(ctx context.Context, base string, tips []string) (map[string]Merge, error) {
	const keptBases = 12
	cache, _ := mergesCache.Get(h.dir, h.generated.GeneratedNames())
	known := mergesInto{Base: base, Tips: make(map[string]Merge)}
	if i := slices.IndexFunc(cache, func(m mergesInto) bool { return m.Base == base }); i >= 0 {
		maps.Copy(known.Tips, cache[i].Tips)
		cache = slices.Delete(cache, i, i+1)
	}
	var asked []string
	for _, tip := range slices.Compact(slices.Sorted(slices.Values(tips))) {
		if _, isKnown := known.Tips[tip]; isKnown || !git.IsObjectID(tip) || !git.IsObjectID(base) {
			continue
		}
		if found, err := h.Object(ctx, tip); err != nil {
			return nil, err
		} else if found.ID != "" {
			asked = append(asked, tip)
		}
	}
	if len(asked) == 0 {
		return known.Tips, nil
	}
	found, err := h.findMerges(ctx, base, asked)
	for _, tip := range asked {
		known.Tips[tip] = found[tip]
	}
	if err == nil && !h.isShallow() {
		mergesCache.Put(h.dir, h.generated.GeneratedNames(), append(cache[max(0, len(cache)-keptBases+1):], known))
	}
	return known.Tips, err
}

func (h *Reader) findMerges(ctx context.Context, base string, tips []string) (map[string]Merge, error) {
	since := []string{base}
	if len(tips) == 1 {
		since = append(since, "^"+tips[0])
	}
	baseGraph, err := h.Graph(ctx, since, maxMergeSearch)
	if err != nil || len(baseGraph.Commits) == 0 && tips[0] != base {
		return nil, err
	}
	own, err := h.Graph(ctx, append(slices.Clone(tips), "^"+base), maxMergeSearch+10*len(tips))
	if err != nil {
		return nil, err
	}
	merges := make(map[string]Merge)
	arrivals := baseGraph.Arrivals(base)
	search := newPatchSearch(baseGraph)
	for _, tip := range tips {
		if arrival := arrivals[tip]; own.Has(tip) {
			search.add(tip, own.From(tip, nil))
		} else if arrival != "" {
			merges[tip] = Merge{Commit: arrival, IsOnLine: arrival == tip, IsWhole: arrival != tip}
		}
	}
	if len(search.branches) > 0 {
		ids, err := h.patchIDs(ctx, search.diffs())
		if err != nil {
			return nil, err
		}
		for _, branch := range search.branches {
			merges[branch.tip] = branch.matchIn(ids)
		}
	}
	for _, tip := range tips {
		merge := merges[tip]
		if commits := own.From(tip, nil); len(commits) > 0 {
			later := baseGraph.After(base, commits)
			if merge.Commit == "" {
				if merge, err = h.findParts(ctx, commits, later); err != nil {
					return nil, err
				}
			}
			merge.Began = commits[len(commits)-1].At
			merge.HasMoved = len(later) > 0
		}
		arrival := list.Find(baseGraph.Commits, func(c task.Commit) bool { return c.ID == merge.Commit })
		if merge.Commit == base && arrival.ID == "" { // the graph stops short of the tip itself
			recent, err := h.Recent(ctx, base, 1)
			if err != nil {
				return nil, err
			}
			arrival = list.Find(recent, func(task.Commit) bool { return true })
		}
		merge.At = arrival.At
		merge.Author = arrival.Email
		merges[tip] = merge
	}
	return merges, nil
}

// findParts returns the first of the base's later commits at which the work of a branch stood, as after a
// squash that took in a reviewer's commit too. Both lists have the newest first.
func (h *Reader) findParts(ctx context.Context, own, later []task.Commit) (Merge, error) {
	const maxOwn, maxTried = 100, 50
	written := make(map[string]bool)
	for _, c := range own {
		for _, path := range c.Files() {
			written[path] = true
		}
	}
	touched := make(map[string]bool)
	var candidates []task.Commit
	for _, c := range slices.Backward(later) {
		files := list.Where(c.Files(), func(path string) bool { return written[path] })
		for _, path := range files {
			touched[path] = true
		}
		if len(files) > 0 && 2*len(touched) >= len(written) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 || len(own) > maxOwn {
		return Merge{}, nil
	}
	tip := h.CodeAt(ctx, own[0].ID, nil)
	holds := task.Holds(own, tip.Blob, tip.Lines)
	for _, c := range list.First(candidates, maxTried) {
		code := h.CodeAt(ctx, c.ID, nil)
		if holds != nil && holds(code.Blob) {
			return Merge{Commit: c.ID, IsWhole: true}, cmp.Or(code.Err(), tip.Err())
		}
		if err := code.Err(); err != nil {
			return Merge{}, err
		}
	}
	return Merge{}, tip.Err()
}
