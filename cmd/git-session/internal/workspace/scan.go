package workspace

import (
	"context"
	"errors"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// StartStatus starts git status, the slowest part of most commands, so that it
// runs beside the rest. The next scan uses it.
func (w *Workspace) StartStatus(ctx context.Context) {
	if w.status == nil {
		w.status = w.Tree.StatusRun(ctx, worktree.BeginStatus(ctx, w.Repo.Runner))
	}
}

func (w *Workspace) takeStatus(ctx context.Context) *worktree.StatusRun {
	w.StartStatus(ctx)
	_, _ = w.Task(ctx) // its handoff file may not have a block yet; a failure comes again where it matters
	status := w.status
	if !w.keepsStatus {
		w.status = nil
	}
	return status
}

// KeepStatus has every scan use one git status, for a caller that changes none of the user's files.
func (w *Workspace) KeepStatus() { w.keepsStatus = true }

// Scan looks at the work tree. It runs filters, so never call it under the lock.
func (w *Workspace) Scan(ctx context.Context) (*worktree.WorkTree, error) {
	defer w.Env.Doing("reading the changed files")()
	return w.takeStatus(ctx).Read(ctx)
}

// ScanUnread is Scan for a caller that compares no content.
func (w *Workspace) ScanUnread(ctx context.Context) (*worktree.WorkTree, error) {
	return w.takeStatus(ctx).Unread()
}

// CodeAt returns a commit's files, if any record of the task depends on them. A
// commit that this clone lacks has none.
func (w *Workspace) CodeAt(ctx context.Context, state *task.State, commit string) (*worktree.Files, error) {
	if !state.IsBoundToCode() {
		commit = ""
	}
	return w.Tree.CommitContent(ctx, commit)
}

// EditsSince returns the files that changed after a moment, which is given by its commit
// and the files that were dirty then. Known is false if there is no telling, as when that
// commit is not in this clone.
func (w *Workspace) EditsSince(ctx context.Context, code *worktree.WorkTree, commit string, dirty []record.File) (edits []task.Edit, known bool, err error) {
	committed, err := w.History().Changes(ctx, commit, w.Position.Head)
	if errors.Is(err, history.ErrUnknownCommit) || len(dirty) >= record.MaxFiles {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	return code.EditsSince(dirty, committed), true, nil
}
