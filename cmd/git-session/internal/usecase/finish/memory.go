package finish

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// ownWork returns the uncommitted work, less an index of lessons that an earlier end wrote. With
// a quiet footprint, a tracked handoff or history file is the project's, and so work like any other.
func ownWork(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (work []worktree.Change, err error) {
	for _, change := range c.Work() {
		isOurs, err := handofffile.IsOnlyMemory(ctx, w, change.Path)
		if err != nil {
			return nil, err
		}
		if !isOurs {
			work = append(work, change)
		}
	}
	for _, change := range c.Code.Changes {
		if !w.Policy().IsQuiet() || !w.IsGenerated(change.Path) || change.Added {
			continue
		}
		hasRecords, err := handofffile.HasUncommittedRecords(ctx, w, change.Path)
		if err != nil {
			return nil, err
		}
		if !hasRecords {
			work = append(work, change)
		}
	}
	return work, nil
}

// writeMemory comes before the checks, since the file is code like any other.
func (e *ending) writeMemory(ctx context.Context) (goOn bool, err error) {
	changed, err := handofffile.WriteMemory(ctx, e.w, e.current.State)
	if !changed || err != nil {
		return true, err
	}
	if e.current.Code, err = e.w.Scan(ctx); err != nil {
		return false, err
	}
	e.plan.chooseChecks(e.current, verify.Due(e.w, e.current, e.current.Checks, e.w.SessionID()), e.request)
	return true, nil
}

// memoryToCommit returns the memory file, unless the user has edits in it or git ignores it.
func (e *ending) memoryToCommit() []string {
	path := e.w.Settings().MemoryFile
	if !e.w.Policy().IsQuiet() && slices.Contains(worktree.Paths(e.current.Code.Changes), path) && !slices.Contains(worktree.Paths(e.plan.work), path) {
		return []string{path}
	}
	return nil
}
