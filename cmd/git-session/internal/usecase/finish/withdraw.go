package finish

import (
	"context"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// withdrawLines takes a closed task's block out of the branch.
func withdrawLines(ctx context.Context, w *workspace.Workspace, state *task.State, before string) []report.Line {
	if w.Policy().IsQuiet() {
		return clearLines(ctx, w, state)
	}
	path := w.Settings().HandoffPath(state.Name)
	stays, err := blockStaysLine(ctx, w, state)
	if stays != nil {
		return stays
	}
	withdrawn := false
	if err == nil {
		withdrawn, err = withdrawHandoffFile(ctx, w, state, path, before)
	}
	switch {
	case err != nil:
		return []report.Line{report.Skip("handoff", "its handoff is still in %s: %v", path, err).Hint("git session close --task " + text.Quote(state.Name))}
	case withdrawn:
		return []report.Line{report.OK("handoff", "its handoff was taken out of %s (%s)", path, record.Short(w.Position.Head))}
	}
	return nil
}

// blockStaysLine is nil unless a task on top of this one would meet a conflict if the block went: git
// runs no merge driver for a file that one side has deleted.
func blockStaysLine(ctx context.Context, w *workspace.Workspace, state *task.State) ([]report.Line, error) {
	path := w.Settings().HandoffPath(state.Name)
	children, err := openChildren(ctx, w, state)
	sharesFile := len(children) > 0 && w.Settings().HandoffPath(children[0]) == path
	if block := w.ReadHandoffFile(state.Name).Block; sharesFile && block != nil && block.Task == state.Name {
		return []report.Line{report.Skip("handoff", "%s stays until %s is closed, since that is on top of it", path, text.List(children))}, nil
	}
	return nil, err
}

// clearLines is withdrawLines for a block that no commit holds.
func clearLines(ctx context.Context, w *workspace.Workspace, state *task.State) []report.Line {
	if block := w.ReadHandoffFile(state.Name).Block; block == nil || block.Task != state.Name {
		return nil
	}
	if err := handofffile.Clear(ctx, w, state.Name); err != nil {
		return []report.Line{report.Skip("handoff", "its handoff file stays: %v", err)}
	}
	return nil
}

// withdrawHandoffFile puts the block back as it was at a commit before the task, and commits
// that, so that the branch's diff holds no handoff. It reports whether it made a commit.
func withdrawHandoffFile(ctx context.Context, w *workspace.Workspace, state *task.State, path, fork string) (bool, error) {
	if fork == "" || w.Position.Operation != "" {
		return false, nil
	}
	if needsCommit, err := takeOutBlock(ctx, w, state, path, fork); !needsCommit || err != nil {
		return false, err
	}
	changes, err := w.Tree.Differing(ctx, w.Position.Head, []string{path})
	if err != nil || len(changes) == 0 {
		return false, err
	}
	w.LendIdentity()
	message := closeSubject + state.Name
	if w.Policy().Trailers {
		message = handoff.Trailers{Task: state.Name}.AppendTo(message)
	}
	plan := worktree.CommitPlan{Message: message, Changes: changes, Only: true, HookOutput: w.Env.Progress}
	if err := w.Tree.Commit(ctx, plan); err != nil {
		return false, err
	}
	return true, w.Reposition(ctx)
}

// takeOutBlock puts the block back, in the work tree, as it was at the fork.
func takeOutBlock(ctx context.Context, w *workspace.Workspace, state *task.State, path, fork string) (needsCommit bool, err error) {
	content, err := handofffile.Read(w.Files, path)
	if err != nil {
		return false, err
	}
	isOurs := func(doc handoff.Document) bool { return doc.Block != nil && doc.Block.Task == state.Name }
	if doc := handoff.Parse(content); isOurs(doc) {
		if err := putBack(ctx, w, path, doc, fork); err != nil {
			return false, err
		}
	} else if inHead, _, err := w.Tree.FileAt(ctx, w.Position.Head, path); err != nil || !isOurs(handoff.Parse(inHead)) {
		// If only HEAD has the block, an earlier run got as far as the commit.
		return false, err
	}
	return handofffile.IsCommitted(ctx, w, path)
}

func putBack(ctx context.Context, w *workspace.Workspace, path string, doc handoff.Document, fork string) error {
	if err := handofffile.KeepEdits(ctx, w, path, doc.Block); err != nil {
		return err
	}
	restored, existed, err := w.Tree.FileAt(ctx, fork, path)
	if err != nil {
		return err
	}
	original := handoff.Parse(restored)
	if original.Block != nil {
		earlier, err := w.StateOf(ctx, original.Block.Task)
		if err != nil {
			return err
		}
		if earlier.Closed != nil { // it is stale too
			restored = original.With(nil)
			original.Block = nil
			existed = false
		}
	}
	if original.Foreign() != doc.Foreign() { // the branch has edits of its own there
		restored = doc.With(original.Block)
	}
	if !existed && restored == "" {
		return w.Files.Remove(path)
	}
	return w.Files.WriteDurably(path, []byte(restored))
}
