package resume

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// findParent resolves --on, and refuses a cycle.
func findParent(ctx context.Context, w *workspace.Workspace, child, typed string) (*task.State, error) {
	name, err := parentName(ctx, w, child, typed)
	if err != nil {
		return nil, err
	}
	parent, err := w.StateOf(ctx, name)
	if err != nil {
		return nil, err
	}
	chain, err := w.Ancestors(ctx, parent)
	names := []string{child, parent.Name}
	for _, below := range chain {
		names = append(names, below.Name)
	}
	if again := slices.Index(names[1:], child); again >= 0 {
		return nil, fault.Usage("cycle", "that would make a cycle: %s", strings.Join(names[:again+2], " on ")).Hint("git session tasks shows the stacks")
	}
	return parent, err
}

// parentName takes the name of a task or of its branch.
func parentName(ctx context.Context, w *workspace.Workspace, child, typed string) (string, error) {
	name, err := w.AcceptTaskName(typed)
	if err != nil {
		return "", err
	}
	if recorded, err := w.Journal.Has(ctx, journal.Task(name)); recorded || err != nil {
		return name, err
	}
	tip, err := w.Tree.BranchTip(ctx, name, w.Remotes().All)
	if err != nil {
		return "", err
	}
	if tip == "" && name != child {
		return "", fault.Usage(fault.NotFound, "no task or branch is named %q", name).Hint("git session tasks --all")
	}
	bound, err := w.TaskOfBranch(ctx, name)
	return cmp.Or(bound, name), err
}

// branchFrom makes a branch for a stacked task at its parent's tip, if the user
// asked for one or agrees to it.
func branchFrom(ctx context.Context, w *workspace.Workspace, parent *task.State, name string, asked bool) error {
	tip, tipErr := w.TipOf(ctx, parent)
	existing, err := w.Repo.Ref(ctx, "refs/heads/"+name)
	if err := cmp.Or(tipErr, err); err != nil {
		return err
	}
	if !asked && existing == "" && tip != "" && w.Env.Terminal != nil {
		question := "Make the branch " + name + " at the tip of " + cmp.Or(parent.HomeBranch(), parent.Name) + ", and switch to it?"
		asked, err = w.Env.Terminal.Confirm(ctx, question)
	}
	if !asked || err != nil {
		return err
	}
	if err := w.Repo.Command("switch", "--quiet", "--no-track", "--create", name, cmp.Or(tip, "HEAD")).Run(ctx); err != nil {
		return fault.Refused("no-branch", "%w", err).
			Hint("make the branch yourself, then: git session start %s --on %s", text.Quote(name), text.Quote(parent.Name))
	}
	return w.Reposition(ctx)
}
