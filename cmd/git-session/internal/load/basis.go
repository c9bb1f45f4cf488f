package load

import (
	"context"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// view judges a task against the first code that applies. Tips may be nil.
func (l *Loader) view(ctx context.Context, state *task.State, in task.Inputs, tips *worktree.Tips) (*task.View, error) {
	in.Outline = bool(l.depth)
	at, err := l.checkoutFor(ctx, state, in.Branch)
	if err != nil {
		return nil, err
	}
	if at == nil {
		if err := l.onCommit(ctx, state, &in, tips); err != nil {
			return nil, err
		}
		return evaluate(ctx, l.w, state, in, nil)
	}
	in.Basis = basisOf(at.w)
	if at.w != l.w {
		in.Basis.Kind = task.OtherWorktree
		in.Basis.Path = at.w.Repo.WorkTree
	}
	if in.Outline && !state.IsBoundToCode() {
		return evaluate(ctx, l.w, state, in, nil)
	}
	code, err := at.scan(ctx)
	if err != nil {
		return nil, err
	}
	in.Code = at.w.HistoryOf(ctx, code)
	return evaluate(ctx, at.w, state, in, code)
}

// checkoutFor returns the worktree that a task is judged in, or nil if it is judged on a commit.
func (l *Loader) checkoutFor(ctx context.Context, state *task.State, branch task.BranchInfo) (*checkout, error) {
	isHere, err := l.isHere(ctx, state, branch)
	if err != nil {
		return nil, err
	}
	var at *checkout
	switch {
	case isHere && l.w.Position.Branch == "":
		return l.own(), nil
	case isHere:
		at = l.own()
	case state.Closed == nil && !branch.IsFormer:
		at = l.open(ctx, branch.Worktree)
	}
	if at == nil || state.Closed != nil || branch.State != task.Merged {
		return at, nil
	}
	// A merged task stays in its worktree only for work that has been begun there since.
	code, err := at.scan(ctx)
	if err != nil || len(code.WorkWithout(state.Outputs())) == 0 {
		return nil, err
	}
	return at, nil
}

// isHere reports whether the reader's worktree is on the task.
func (l *Loader) isHere(ctx context.Context, state *task.State, branch task.BranchInfo) (bool, error) {
	w := l.w
	current, err := w.Task(ctx)
	isNamed := w.Env.Task != "" && w.Position.Branch != ""
	switch home := state.HomeBranch(); {
	case err != nil:
		return false, err
	case state.Name == current && !isNamed:
		return true, nil
	case w.Position.Branch == "" || branch.IsFormer:
		return false, nil
	case home == w.Position.Branch && state.Closed == nil:
		return true, nil
	case home == "":
		return state.Name == current, nil
	}
	bound, err := l.boundTask()
	return bound == state.Name, err
}

// onCommit sets the basis of a task that no worktree is on.
func (l *Loader) onCommit(ctx context.Context, state *task.State, in *task.Inputs, tips *worktree.Tips) error {
	switch branch := in.Branch; {
	case state.Closed != nil:
		in.Basis = task.Basis{Kind: task.ClosingCommit, Branch: state.Closed.Branch, Commit: state.Closed.Commit}
	case branch.State == task.Merged:
		in.Basis = task.Basis{Kind: task.TargetTip, Branch: branch.Base, Commit: branch.BaseTip}
	default:
		in.Basis = task.Basis{Kind: task.BranchTip, Branch: branch.Branch, Commit: branch.Tip}
	}
	commit := in.Basis.Commit
	if !state.IsBoundToCode() && commit != "" {
		return nil
	}
	if tips == nil {
		tips = l.w.Tree.Tips([]string{commit})
	}
	code, err := tips.History(ctx, commit)
	if code == nil {
		in.Basis = task.Basis{Kind: task.Unavailable}
	} else {
		in.Code = code
	}
	return err
}

func basisOf(w *workspace.Workspace) task.Basis {
	return task.Basis{Kind: task.Here, Branch: w.Position.Branch, Commit: w.Position.Head, WorktreeID: w.WorktreeID()}
}
