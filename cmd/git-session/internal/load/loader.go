// Package load is the one maker of views: it finds the code that a task is to be judged against, and
// gathers what is around it. The number of git processes does not grow with the tasks.
package load

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// A Depth says how much of a task is judged.
type Depth bool

// The depths.
const (
	Whole   Depth = false
	Outline Depth = true // all but the lessons, for a screen that shows none
)

// A Loader makes the views of one command. It keeps other worktrees open until Close.
type Loader struct {
	w     *workspace.Workspace
	depth Depth
	// checkouts are the worktrees that were looked at, by path. One that cannot be opened is nil.
	checkouts map[string]*checkout
	// boundTask is that of the reader's branch.
	boundTask func() (string, error)
}

// A checkout is a worktree, with its files once they were needed.
type checkout struct {
	w    *workspace.Workspace
	code *worktree.WorkTree
}

func (c *checkout) scan(ctx context.Context) (code *worktree.WorkTree, err error) {
	if c.code == nil {
		c.code, err = c.w.Scan(ctx)
	}
	return c.code, err
}

// New returns a loader for the reader in a worktree.
func New(ctx context.Context, w *workspace.Workspace, depth Depth) *Loader {
	return &Loader{
		w:         w,
		depth:     depth,
		checkouts: map[string]*checkout{w.Repo.WorkTree: {w: w}},
		boundTask: sync.OnceValues(func() (string, error) { return w.TaskOfBranch(ctx, w.Position.Branch) }),
	}
}

// Close releases the other worktrees.
func (l *Loader) Close() {
	for _, c := range l.checkouts {
		if c != nil && c.w != l.w {
			c.w.Close()
		}
	}
}

func (l *Loader) own() *checkout { return l.checkouts[l.w.Repo.WorkTree] }

// open returns nil for a worktree that is of no use.
func (l *Loader) open(ctx context.Context, path string) *checkout {
	if known, isKnown := l.checkouts[path]; isKnown || path == "" {
		return known
	}
	env := l.w.Env
	env.Dir = path
	env.Task = ""
	env.Conversation = ""
	env.ScansFirst = true
	l.checkouts[path] = nil
	other, err := workspace.Open(ctx, env)
	if err != nil {
		l.w.Env.Warn(path + " is left out: " + err.Error())
		return nil
	}
	l.checkouts[path] = &checkout{w: other}
	return l.checkouts[path]
}

// Each visits the view of each task in turn. A view holds a whole commit's files, so few should be kept.
func (l *Loader) Each(ctx context.Context, states []*task.State, visit func(*task.View)) error {
	homes, err := branches.Homes(ctx, l.w, states)
	if err != nil {
		return err
	}
	var commits []string
	for i, state := range states {
		commits = append(commits, homes[i].Tip, homes[i].BaseTip)
		if state.Closed != nil {
			commits = append(commits, state.Closed.Commit)
		}
	}
	tips := l.w.Tree.Tips(slices.Compact(slices.Sorted(slices.Values(commits))))
	in, err := inputsOf(ctx, l.w, task.Fold("", nil))
	if err != nil {
		return err
	}
	in.Reader.Sessions = openSessions(ctx, l.w)
	blocks := make(map[string]*handoff.Block) // by path, which most tasks share
	for i, stored := range states {
		path := l.w.Settings().HandoffPath(stored.Name)
		if _, isRead := blocks[path]; !isRead {
			blocks[path] = l.w.ReadHandoffFile(stored.Name).Block
		}
		state, err := withProvisional(ctx, l.w, stored, blocks[path])
		if err != nil {
			return err
		}
		in.Checks = l.w.Checks(state)
		in.Branch = homes[i]
		view, err := l.view(ctx, state, in, tips)
		if err != nil {
			return err
		}
		visit(view)
	}
	return nil
}

// Glance returns the outline of the current task.
func Glance(ctx context.Context, w *workspace.Workspace) (*task.View, error) {
	l := New(ctx, w, Outline)
	defer l.Close()
	name, nameErr := w.Task(ctx)
	records, err := w.Journal.Outline(ctx, journal.Task(name))
	if err := cmp.Or(nameErr, err); err != nil {
		return nil, err
	}
	return l.viewOf(ctx, task.Fold(name, records))
}

// Current returns the view of the current task.
func Current(ctx context.Context, w *workspace.Workspace) (*task.View, error) {
	l := New(ctx, w, Whole)
	defer l.Close()
	w.StartStatus(ctx)
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	return l.viewOf(ctx, state)
}

func (l *Loader) viewOf(ctx context.Context, stored *task.State) (*task.View, error) {
	state, in, err := l.prepare(ctx, stored)
	if err != nil {
		return nil, err
	}
	return l.view(ctx, state, in, nil)
}

// prepare does all for one task that needs no look at a work tree.
func (l *Loader) prepare(ctx context.Context, stored *task.State) (*task.State, task.Inputs, error) {
	state, stateErr := WithProvisional(ctx, l.w, stored)
	in, err := inputsOf(ctx, l.w, state)
	if err := cmp.Or(stateErr, err); err != nil {
		return nil, in, err
	}
	in.Reader.Sessions = sessionsIn(ctx, l.w, state)
	in.Branch, err = branchOf(ctx, l.w, stored)
	return state, in, err
}

// branchOf says where a task's work is. On its own branch, the only question is whether that has been merged.
func branchOf(ctx context.Context, w *workspace.Workspace, state *task.State) (task.BranchInfo, error) {
	branch := state.HomeBranch()
	if branch == "" || state.Closed != nil {
		return task.BranchInfo{}, nil
	}
	states := []*task.State{state}
	if branch != w.Position.Branch || w.Env.Task != "" {
		homes, err := branches.Homes(ctx, w, states)
		if err != nil {
			return task.BranchInfo{}, err
		}
		return homes[0], nil
	}
	homes := []task.BranchInfo{{Branch: branch, State: task.Local, Tip: w.Position.Head}}
	err := branches.FindMerges(ctx, w, states, homes)
	if homes[0].MergedAs != "" {
		homes[0].State = task.Merged
	}
	return homes[0], err
}
