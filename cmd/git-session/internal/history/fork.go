package history

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

// A Merger merges two commits aside, and returns what git merge-tree --name-only -z prints.
type Merger interface {
	TryMerge(ctx context.Context, ours, theirs string) (string, error)
}

// Conflicts returns the files that a merge of two commits would leave in
// conflict. Before git 2.38, which cannot try a merge, they are the files that
// both sides changed, and certain is false.
func (h *Reader) Conflicts(ctx context.Context, merger Merger, ours, theirs string) (paths []string, certain bool, err error) {
	base, err := h.MergeBase(ctx, ours, theirs)
	if base == "" || err != nil {
		return nil, false, err
	}
	ourChanges, ourErr := h.Changes(ctx, base, ours)
	theirChanges, theirErr := h.Changes(ctx, base, theirs)
	if err := cmp.Or(ourErr, theirErr); err != nil {
		return nil, false, UnlessUnknown(err)
	}
	changedHere := make(map[string]bool, len(ourChanges))
	for _, f := range ourChanges {
		changedHere[f.Path] = true
	}
	paths = slices.DeleteFunc(record.Paths(theirChanges), func(path string) bool { return !changedHere[path] || h.generated.IsGenerated(path) })
	if len(paths) == 0 {
		return nil, true, nil
	}
	out, err := h.remember("conflicts "+ours+theirs, func() (string, error) { return merger.TryMerge(ctx, ours, theirs) })
	if fields := git.Fields(out); err == nil && len(fields) > 0 {
		return slices.DeleteFunc(fields[1:], h.generated.IsGenerated), true, nil // after the id of the merged tree
	}
	return paths, false, nil
}

// ForkPoint returns the latest commit that head shares with any of the refs, or "".
func (h *Reader) ForkPoint(ctx context.Context, head string, refs []string) (latest string, err error) {
	for _, ref := range refs {
		tip, refErr := h.repo.Ref(ctx, ref)
		fork, err := h.MergeBase(ctx, head, tip)
		if err := cmp.Or(refErr, err); err != nil {
			return "", err
		}
		isLater, err := h.Contains(ctx, fork, latest)
		if err != nil {
			return "", err
		}
		if isLater || latest == "" {
			latest = fork
		}
	}
	return latest, nil
}
