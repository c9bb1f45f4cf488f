package workspace

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// State folds the current task.
func (w *Workspace) State(ctx context.Context) (*task.State, error) {
	name, err := w.Task(ctx)
	if err != nil {
		return nil, err
	}
	return w.StateOf(ctx, name)
}

// StateOf folds the named task.
func (w *Workspace) StateOf(ctx context.Context, name string) (*task.State, error) {
	records, err := w.Journal.Read(ctx, journal.Task(name))
	return task.Fold(name, records), err
}

// Ancestors returns the tasks below a task, nearest first. Two clones can make a
// cycle between them, so it stops at a task that it has seen.
func (w *Workspace) Ancestors(ctx context.Context, state *task.State) ([]*task.State, error) {
	var chain []*task.State
	seen := map[string]bool{state.Name: true, "": true}
	for !seen[state.Parent] {
		seen[state.Parent] = true
		parent, err := w.StateOf(ctx, state.Parent)
		if err != nil {
			return nil, err
		}
		chain = append(chain, parent)
		state = parent
	}
	return chain, nil
}

// TipOf returns the tip of a task's branch, or "" if that is gone.
func (w *Workspace) TipOf(ctx context.Context, state *task.State) (string, error) {
	return w.Tree.BranchTip(ctx, cmp.Or(state.HomeBranch(), state.Name), w.Remotes().All)
}

// Step folds a once step's records from all tasks. It is nil if there are none.
func (w *Workspace) Step(ctx context.Context, key string) (*task.Step, error) {
	records, err := w.Journal.Read(ctx, journal.Step(key))
	return task.Fold("", records).Step(key), err
}

// FindRecord looks in the current task and then everywhere. It also returns the
// records that it searched.
func (w *Workspace) FindRecord(ctx context.Context, wanted string) (found *record.Record, among []*record.Record, err error) {
	const listing = "git session log --all lists them"
	state, err := w.State(ctx)
	if err != nil {
		return nil, nil, err
	}
	found, err = task.FindRecord(wanted, state.Records, listing)
	if !fault.Is(err, fault.NotFound) {
		return found, state.Records, err
	}
	if among, err = w.Journal.All(ctx); err != nil {
		return nil, nil, err
	}
	unreadable, err := w.Journal.Read(ctx, journal.Unreadable)
	if err != nil {
		return nil, nil, err
	}
	found, err = task.FindRecord(wanted, slices.Concat(among, unreadable), listing)
	return found, among, err
}

// Checks returns the checks that a task has to pass.
func (w *Workspace) Checks(state *task.State) []task.Check {
	return state.Checks(w.Settings().Checks)
}

// Current is the current task and the work tree, for a use case of several steps.
type Current struct {
	State  *task.State
	Code   *worktree.WorkTree
	Checks []task.Check
}

// Current folds the task while git looks at the work tree.
func (w *Workspace) Current(ctx context.Context) (*Current, error) {
	w.StartStatus(ctx)
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	code, err := w.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return &Current{State: state, Code: code, Checks: w.Checks(state)}, nil
}

// Verdicts judges each check on the work tree.
func (c *Current) Verdicts() task.Verdicts { return c.State.Verify(c.Checks, c.Code) }

// Work returns the uncommitted work.
func (c *Current) Work() []worktree.Change { return c.Code.WorkWithout(c.State.Outputs()) }
