package finish

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// withdrawHandoffFile puts the block back as it is where the branch forked, and commits
// that, so that the branch's diff holds no handoff. It reports whether it made a commit.
func withdrawHandoffFile(ctx context.Context, w *workspace.Workspace, state *task.State, path string) (bool, error) {
	fork, forkErr := forkPoint(ctx, w, state)
	content, err := handofffile.Read(w, path)
	if err := cmp.Or(forkErr, err); err != nil {
		return false, err
	}
	doc := handoff.Parse(content)
	if fork == "" || doc.Block == nil || doc.Block.Task != state.Name || w.Position.Operation != "" {
		return false, nil
	}
	if err := putBack(ctx, w, path, doc, fork); err != nil {
		return false, err
	}
	if isCommitted, err := handofffile.IsCommitted(ctx, w, path); !isCommitted || err != nil {
		return false, err
	}
	changes, err := w.Tree.Differing(ctx, w.Position.Head, []string{path})
	if err != nil || len(changes) == 0 {
		return false, err
	}
	w.LendIdentity()
	plan := worktree.CommitPlan{Message: "chore(session): close " + state.Name, Changes: changes, Only: true, HookOutput: w.Env.Progress}
	if err := w.Tree.Commit(ctx, plan); err != nil {
		return false, err
	}
	return true, w.Reposition(ctx)
}

func putBack(ctx context.Context, w *workspace.Workspace, path string, doc handoff.Document, fork string) error {
	if err := handofffile.KeepEdits(ctx, w, path, doc.Block); err != nil {
		return err
	}
	restored, existed, err := w.Tree.FileAt(ctx, fork, path)
	if err != nil {
		return err
	}
	if original := handoff.Parse(restored); original.Foreign() != doc.Foreign() { // the branch has edits of its own there
		restored = doc.With(original.Block)
	}
	if !existed && restored == "" {
		return w.Files.Remove(path)
	}
	return w.Files.WriteDurably(path, []byte(restored))
}

// forkPoint returns where this branch left its base, or "" on the base itself.
func forkPoint(ctx context.Context, w *workspace.Workspace, state *task.State) (string, error) {
	name, ref, baseErr := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	below, err := w.Ancestors(ctx, state)
	if err := cmp.Or(baseErr, err); err != nil || w.Position.Branch == "" {
		return "", err
	}
	var bases []string
	if name != "" {
		bases = []string{ref, "refs/heads/" + name}
	}
	if len(below) > 0 && below[0].HomeBranch() != w.Position.Branch {
		bases = append(bases, "refs/heads/"+cmp.Or(below[0].HomeBranch(), below[0].Name))
	} else if name == w.Position.Branch {
		return "", nil
	}
	return w.History().ForkPoint(ctx, w.Position.Head, bases)
}
