package facts

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// This file reads what work leaves in git, whether or not anyone recorded it.

// OwnCommits returns the user's commits that no handoff covers, the newest first: those
// since the handoff, else since the branch forked, else those that are not pushed.
func OwnCommits(ctx context.Context, w *workspace.Workspace, state *task.State, drift packet.Drift, status worktree.Status) ([]task.Commit, error) {
	commits := drift.Commits
	if state.Closed != nil {
		return nil, nil
	}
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
		commits = sinceCommittedHandoff(ctx, w, state, commits)
	}
	var own []task.Commit
	isGenerated := w.Generated(ctx)
	for _, c := range commits {
		if c.IsBy(w.Identity().Email) && slices.ContainsFunc(c.Edits, func(e task.Edit) bool { return !isGenerated(e.Path) }) {
			c.Subject = w.Secrets().Mask(text.Clean(c.Subject))
			c.Edits = slices.DeleteFunc(slices.Clone(c.Edits), func(e task.Edit) bool { return isGenerated(e.Path) })
			own = append(own, c)
		}
	}
	return own, nil
}

// sinceCommittedHandoff leaves out, of commits with the newest first, those that a handoff in the file covers.
func sinceCommittedHandoff(ctx context.Context, w *workspace.Workspace, state *task.State, commits []task.Commit) []task.Commit {
	path := w.Settings(ctx).HandoffPath(state.Name)
	last := slices.IndexFunc(commits, func(c task.Commit) bool { return slices.Contains(c.Files(), path) })
	if last < 0 || blockOf(ctx, w, state) == nil {
		return commits
	}
	return commits[:last]
}

// AddedTodos returns the first TODO and FIXME lines that uncommitted work adds.
func AddedTodos(ctx context.Context, w *workspace.Workspace, work []worktree.Change) ([]task.CodeTodo, error) {
	const maxTodos = 20
	todos, err := w.Tree.AddedTodos(ctx, work)
	todos = record.Limited(todos, maxTodos)
	for i, todo := range todos {
		todos[i].Text = text.Shorten(w.Secrets().Mask(todo.Text), 200)
	}
	return todos, err
}

func addTraces(ctx context.Context, w *workspace.Workspace, f *packet.Facts, code *worktree.Scan) (err error) {
	if f.OwnCommits, err = OwnCommits(ctx, w, f.State, f.Drift, code.Status); err != nil {
		return err
	}
	if f.AddedTodos, err = AddedTodos(ctx, w, code.WorkWithout(f.State.Outputs())); err != nil {
		return err
	}
	stashes, err := w.History().StashesOn(ctx, w.Position.Branch)
	for _, stash := range stashes {
		f.Saved = append(f.Saved, packet.SavedWork{
			Place: task.Place{Kind: task.InStash, Name: stash.Name},
			At:    stash.At,
			About: w.Secrets().Mask(text.Clean(stash.Message)),
		})
	}
	if m := unusedSnapshot(w, f); m != nil {
		f.Saved = append(f.Saved, packet.SavedWork{Place: task.Place{Kind: task.InSnapshot, Name: m.ID}, At: m.At, About: text.List(m.Paths())})
	}
	return err
}

// unusedSnapshot returns the task's latest snapshot, if its work was neither committed nor
// left in the work tree.
func unusedSnapshot(w *workspace.Workspace, f *packet.Facts) *vault.Manifest {
	m := w.Tree.Vault.Latest(snapshot.Owner(f.State.Name))
	if m == nil {
		return nil
	}
	isHere := slices.ContainsFunc(m.Entries, func(e vault.Entry) bool { return slices.Contains(f.Uncommitted, e.Path) })
	isStashed := slices.ContainsFunc(f.Saved, func(stash packet.SavedWork) bool { return !stash.At.Before(m.At.Truncate(time.Second)) })
	if m.Settled || m.Why == vault.Carried || m.Head != f.Head || isHere || isStashed {
		return nil
	}
	return m
}
