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
	fork, forkErr := w.ForkPoint(ctx, state)
	content, err := handofffile.Read(w, path)
	if err := cmp.Or(forkErr, err); err != nil {
		return false, err
	}
	if fork == "" || w.Position.Operation != "" {
		return false, nil
	}
	isOurs := func(doc handoff.Document) bool { return doc.Block != nil && doc.Block.Task == state.Name }
	if doc := handoff.Parse(content); isOurs(doc) {
		if err := putBack(ctx, w, path, doc, fork); err != nil {
			return false, err
		}
	} else if inHead, _, err := w.Tree.FileAt(ctx, w.Position.Head, path); err != nil || !isOurs(handoff.Parse(inHead)) {
		// If only HEAD has the block, an earlier close got as far as the commit.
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
	message := handoff.Trailers{Task: state.Name}.AppendTo("chore(session): close " + state.Name)
	plan := worktree.CommitPlan{Message: message, Changes: changes, Only: true, HookOutput: w.Env.Progress}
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
