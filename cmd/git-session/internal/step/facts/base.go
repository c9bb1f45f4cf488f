package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/step/overview"
	"git-session/cmd/git-session/internal/step/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// addAncestors adds the tasks below this one, and how the nearest stands.
func addAncestors(ctx context.Context, w *workspace.Workspace, f *packet.Facts) error {
	chain, err := w.Ancestors(ctx, f.State)
	if err != nil || len(chain) == 0 {
		return err
	}
	for _, state := range chain {
		f.Ancestors = append(f.Ancestors, packet.Ancestor{State: state})
	}
	parent := &f.Ancestors[0]
	parent.Ref = cmp.Or(parent.State.HomeBranch(), parent.State.Name)
	localTip, refErr := w.Repo.Ref(ctx, "refs/heads/"+parent.Ref)
	tip, err := w.TipOf(ctx, parent.State)
	if err := cmp.Or(refErr, err); err != nil {
		return err
	}
	if localTip == "" {
		parent.Ref = w.Remotes().Fetch + "/" + parent.Ref
	}
	code, err := w.CodeAt(ctx, parent.State, tip)
	if err != nil {
		return err
	}
	parent.Verdicts = parent.State.Verify(w.Checks(ctx, parent.State), code)
	if parent.State.Closed == nil {
		parent.NewCommits, err = w.History().Count(ctx, w.Position.Head, tip)
	}
	return err
}

// addBase compares the branch with the one that it is to be merged into. A stacked
// task is compared with its parent instead.
func addBase(ctx context.Context, w *workspace.Workspace, f *packet.Facts) error {
	if len(f.Ancestors) > 0 {
		parent := f.Ancestors[0].State
		if branch := cmp.Or(parent.HomeBranch(), parent.Name); branch != f.Branch && parent.Closed == nil {
			f.Base.Name = branch
			return nil
		}
	}
	name, ref, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	if name == "" || name == f.Branch || f.Branch == "" || err != nil {
		return err
	}
	f.Base.Name = name
	if f.State.IsEmpty() {
		return nil
	}
	// The local branch may be ahead of the remote's, or behind it.
	var furthest string
	for _, ref := range slices.Compact([]string{ref, "refs/heads/" + name}) {
		tip, isNewer, refErr := remote.Tip(ctx, w, ref)
		count, err := w.History().Count(ctx, f.Head, tip)
		if err := cmp.Or(refErr, err); err != nil {
			return err
		}
		if count > f.Base.NewCommits {
			furthest = tip
			f.Base = packet.Base{Name: name, NewCommits: count, Ref: strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")}
			if isNewer {
				f.Base.Remote = w.Remotes().Fetch
			}
		}
	}
	if furthest == "" {
		return nil
	}
	f.Base.Cut, err = cutFromParent(ctx, w, f, furthest)
	if f.Base.Cut != "" || err != nil {
		return err
	}
	f.Base.Conflicts, f.Base.Certain, err = w.History().Conflicts(ctx, w.Tree, f.Head, furthest)
	f.Base.Conflicts = slices.DeleteFunc(f.Base.Conflicts, w.Generated(ctx))
	return err
}

// cutFromParent returns where the branch left its parent's, if the base has that as a squash
// or a rebase.
func cutFromParent(ctx context.Context, w *workspace.Workspace, f *packet.Facts, baseTip string) (string, error) {
	if len(f.Ancestors) == 0 {
		return "", nil
	}
	homes, err := overview.Homes(ctx, w, []*task.State{f.Ancestors[0].State})
	if err != nil || homes[0].Life != task.Merged || homes[0].Branch == f.Branch {
		return "", err
	}
	cut, cutErr := w.History().MergeBase(ctx, f.Head, homes[0].Tip)
	isInBase, err := w.History().Contains(ctx, baseTip, cut)
	if err := cmp.Or(cutErr, err); isInBase || err != nil {
		return "", err
	}
	return cut, nil
}
