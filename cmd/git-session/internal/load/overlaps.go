package load

import (
	"cmp"
	"context"
	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/worktree"
	"maps"
	"slices"
)

// Overlaps returns the files that several worktrees have changed since their branches forked.
func (l *Loader) Overlaps(ctx context.Context) (overlaps []review.Overlap, err error) {
	paths, err := l.w.Tree.OtherWorktrees(ctx)
	if len(paths) == 0 || err != nil {
		return nil, err
	}
	checkouts := []*checkout{l.own()}
	for _, path := range paths { // git looks at all of them at once
		if other := l.open(ctx, path); other != nil {
			checkouts = append(checkouts, other)
		}
	}
	changers := make(map[string][]string)
	for _, c := range checkouts {
		changed, err := c.changed(ctx)
		if err != nil {
			return nil, err
		}
		for _, path := range changed {
			changers[path] = append(changers[path], c.w.Repo.WorkTree)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changers)) {
		if len(changers[path]) > 1 {
			overlaps = append(overlaps, review.Overlap{Path: path, Worktrees: slices.Sorted(slices.Values(changers[path]))})
		}
	}
	return overlaps, nil
}

// changed leaves out the commits of a branch that is merged.
func (c *checkout) changed(ctx context.Context) ([]string, error) {
	state, stateErr := c.w.State(ctx)
	code, err := c.scan(ctx)
	if err := cmp.Or(stateErr, err); err != nil {
		return nil, err
	}
	changed := worktree.Paths(code.WorkWithout(state.Outputs()))
	fork, err := c.w.ForkPoint(ctx, state)
	if fork == "" || state.Closed != nil || err != nil {
		return changed, err
	}
	if isMerged, err := branches.IsMergedHere(ctx, c.w, state); isMerged || err != nil {
		return changed, err
	}
	committed, err := c.w.History().Changes(ctx, fork, c.w.Position.Head)
	return slices.DeleteFunc(record.Distinct(changed, record.Paths(committed)), c.w.IsGenerated), err
}
