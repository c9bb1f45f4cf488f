package load

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
)

// addAncestors adds the tasks below this one, and how the nearest stands.
func (g gatherer) addAncestors(ctx context.Context) error {
	chain, err := g.w.Ancestors(ctx, g.stored)
	if err != nil || len(chain) == 0 {
		return err
	}
	for _, state := range chain {
		g.Ancestors = append(g.Ancestors, review.Ancestor{State: state})
	}
	parent := &g.Ancestors[0]
	parent.Ref = cmp.Or(parent.State.HomeBranch(), parent.State.Name)
	localTip, refErr := g.w.Repo.Ref(ctx, "refs/heads/"+parent.Ref)
	tip, err := g.w.TipOf(ctx, parent.State)
	if err := cmp.Or(refErr, err); err != nil {
		return err
	}
	if localTip == "" {
		parent.Ref = g.w.Remotes().Fetch + "/" + parent.Ref
	}
	code, err := g.w.CodeAt(ctx, parent.State, tip)
	if err != nil {
		return err
	}
	parent.Verdicts = parent.State.Verify(g.w.Checks(parent.State), code)
	homes, err := branches.Homes(ctx, g.w, []*task.State{parent.State})
	if err != nil {
		return err
	}
	parent.Branch = homes[0]
	if !parent.IsOver() {
		parent.NewCommits, err = g.w.History().Count(ctx, g.w.Position.Head, tip)
	}
	return err
}

// addTarget compares the branch with the one that it is to be merged into. A stacked
// task is compared with its parent instead.
func (g gatherer) addTarget(ctx context.Context) error {
	if len(g.Ancestors) > 0 {
		parent := g.Ancestors[0].State
		if branch := cmp.Or(parent.HomeBranch(), parent.Name); branch != g.w.Position.Branch && !g.Ancestors[0].IsOver() {
			g.Target.Name = branch
			return nil
		}
	}
	name, ref, err := g.w.Tree.DefaultBranch(ctx, g.w.Remotes().Fetch)
	if name == "" || name == g.w.Position.Branch || g.w.Position.Branch == "" || err != nil {
		return err
	}
	g.Target.Name = name
	if g.stored.IsEmpty() {
		return nil
	}
	// The local branch may be ahead of the remote's, or behind it.
	for _, ref := range slices.Compact([]string{ref, "refs/heads/" + name}) {
		tip, isNewer, refErr := remote.Tip(ctx, g.w, ref)
		count, err := g.w.History().Count(ctx, g.w.Position.Head, tip)
		if err := cmp.Or(refErr, err); err != nil {
			return err
		}
		if count > g.Target.NewCommits {
			g.Target = review.Target{Name: name, Tip: tip, NewCommits: count, Ref: strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")}
			if isNewer {
				g.Target.Remote = g.w.Remotes().Fetch
			}
		}
	}
	if g.Target.Tip == "" {
		return nil
	}
	g.Target.Cut, err = g.cutFromParent(ctx, g.Target.Tip)
	if g.Target.Cut != "" || err != nil {
		return err
	}
	g.Target.Conflicts, g.Target.Certain, err = g.w.History().Conflicts(ctx, g.w.Tree, g.w.Position.Head, g.Target.Tip)
	return err
}

// cutFromParent returns where the branch left its parent's, if the base has that as a squash
// or a rebase.
func (g gatherer) cutFromParent(ctx context.Context, baseTip string) (string, error) {
	if len(g.Ancestors) == 0 {
		return "", nil
	}
	parent := g.Ancestors[0].Branch
	if parent.State != task.Merged || parent.Branch == g.w.Position.Branch {
		return "", nil
	}
	cut, cutErr := g.w.History().MergeBase(ctx, g.w.Position.Head, parent.Tip)
	isInBase, err := g.w.History().Contains(ctx, baseTip, cut)
	if err := cmp.Or(cutErr, err); isInBase || err != nil {
		return "", err
	}
	return cut, nil
}
