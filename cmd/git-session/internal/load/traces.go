package load

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// This file reads what work leaves in git, whether or not anyone recorded it.

// OwnCommits returns the user's commits that no handoff covers, the newest first: those
// since the handoff, else since the branch forked, else those that are not pushed.
func OwnCommits(ctx context.Context, w *workspace.Workspace, state *task.State, drift review.Drift, status worktree.Status) ([]task.Commit, error) {
	commits := drift.Commits
	if len(state.Handoffs) == 0 {
		fork, err := w.ForkPoint(ctx, state)
		if fork == "" && err == nil && status.Ahead > len(commits) {
			fork, err = w.History().ForkPoint(ctx, w.Position.Head, []string{"refs/remotes/" + status.Upstream})
		}
		if fork != "" && err == nil {
			commits, err = w.History().Between(ctx, fork, w.Position.Head, history.MaxListed)
		}
		if err != nil {
			return nil, err
		}
		commits = sinceCommittedHandoff(w, state, commits)
	}
	isOwn, err := w.OwnWork(ctx, state, commits)
	if err != nil {
		return nil, err
	}
	var own []task.Commit
	for _, c := range commits {
		if isOwn(c) && len(c.Edits) > 0 {
			c.Subject = w.Secrets().Mask(text.Clean(c.Subject))
			own = append(own, c)
		}
	}
	return own, nil
}

// sinceCommittedHandoff leaves out, of commits with the newest first, those that a handoff in the file covers.
func sinceCommittedHandoff(w *workspace.Workspace, state *task.State, commits []task.Commit) []task.Commit {
	path := w.Settings().HandoffPath(state.Name)
	last := slices.IndexFunc(commits, func(c task.Commit) bool { return slices.Contains(c.Generated, path) })
	if last < 0 || blockOf(w, state) == nil {
		return commits
	}
	return commits[:last]
}

// AddedTodos returns the first TODO and FIXME lines that uncommitted work adds.
func AddedTodos(ctx context.Context, w *workspace.Workspace, work []worktree.Change) ([]task.CodeTodo, error) {
	const maxTodos = 20
	todos, err := w.Tree.AddedTodos(ctx, work)
	todos = list.First(todos, maxTodos)
	for i, todo := range todos {
		todos[i].Text = text.Shorten(w.Secrets().Mask(todo.Text), 200)
	}
	return todos, err
}

func (g gatherer) addTraces(ctx context.Context, code *worktree.WorkTree) (err error) {
	if g.stored.Closed == nil {
		if g.OwnCommits, err = OwnCommits(ctx, g.w, g.stored, g.Drift, code.Status); err != nil {
			return err
		}
	}
	if g.AddedTodos, err = AddedTodos(ctx, g.w, code.WorkWithout(g.stored.Outputs())); err != nil {
		return err
	}
	stashes, err := g.w.History().StashesOn(ctx, g.w.Position.Branch)
	for _, stash := range stashes {
		g.Saved = append(g.Saved, review.SavedWork{
			Place: task.Place{Kind: task.InStash, Name: stash.Name},
			At:    stash.At,
			About: g.w.Secrets().Mask(text.Clean(stash.Message)),
		})
	}
	if m := g.unusedSnapshot(); m != nil {
		g.Saved = append(g.Saved, review.SavedWork{Place: task.Place{Kind: task.InSnapshot, Name: m.ID}, At: m.At, About: text.List(m.Paths())})
	}
	return err
}

// unusedSnapshot returns the task's latest snapshot, if its work was neither committed nor
// left in the work tree.
func (g gatherer) unusedSnapshot() *vault.Manifest {
	m := g.w.Tree.Vault.Latest(vault.Owner(g.stored.Name), g.w.Tree.IsOtherWorktree)
	if m == nil {
		return nil
	}
	isHere := slices.ContainsFunc(m.Entries, func(e vault.Entry) bool { return slices.Contains(g.Uncommitted, e.Path) })
	isStashed := slices.ContainsFunc(g.Saved, func(stash review.SavedWork) bool { return !stash.At.Before(m.At.Truncate(time.Second)) })
	if m.Settled || m.Why == vault.Carried || m.Head != g.Position.Head || isHere || isStashed {
		return nil
	}
	return m
}
