package history

import (
	"context"
	"maps"
	"slices"

	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

var mergesCache = store.Cache[[]mergesInto]{Name: "merges", Version: 1}

// maxMergeSearch bounds the commits, of the branches and of their base, that are compared.
const maxMergeSearch = 2000

// A Merge is how a branch came into its base. The zero value says that it has not.
type Merge struct {
	Commit string `json:"commit,omitempty"`
	// IsWhole says that the one commit holds all of the branch, as a squash or a merge does.
	IsWhole bool `json:"whole,omitempty"`
	// IsOnLine says that the tip is on the base's own line, as it is after a fast-forward,
	// but also if the branch never had a commit.
	IsOnLine bool `json:"on_line,omitempty"`
}

// mergesInto are the answers for one base, by tip.
type mergesInto struct {
	Base string           `json:"base"`
	Tips map[string]Merge `json:"tips"`
}

// MergedInto finds, with a fixed number of processes, which tips a base holds: by ancestry,
// or as a squash or a rebase. Answers are kept by the two tips.
func (h *Reader) MergedInto(ctx context.Context, base string, tips []string) (map[string]Merge, error) {
	const keptBases = 4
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
	if len(search.branches) == 0 {
		return merges, nil
	}
	ids, err := h.patchIDs(ctx, search.diffs())
	for _, branch := range search.branches {
		merges[branch.tip] = branch.matchIn(ids)
	}
	return merges, err
}
