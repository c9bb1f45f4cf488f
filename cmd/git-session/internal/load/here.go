package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// This file serves the commands that act on given code, wherever the task's branch is. They may
// be used under the journal's lock.

// Inputs returns what judging a task on the reader's work tree takes. With no code, its records
// are taken at their word.
func Inputs(ctx context.Context, w *workspace.Workspace, state *task.State, code *worktree.WorkTree) (task.Inputs, error) {
	in, err := inputsOf(ctx, w, state)
	in.Basis = basisOf(w)
	in.Reader.Sessions = sessionsIn(ctx, w, state)
	if code != nil {
		in.Code = w.HistoryOf(ctx, code)
	}
	return in, err
}

// Here returns the view of a task on the reader's work tree, which may be nil as for [Inputs].
func Here(ctx context.Context, w *workspace.Workspace, state *task.State, code *worktree.WorkTree) (*task.View, error) {
	in, err := Inputs(ctx, w, state, code)
	if err != nil {
		return nil, err
	}
	return evaluate(ctx, w, state, in, code)
}

// IfPassing is Here as it would be once the checks have passed.
func IfPassing(ctx context.Context, w *workspace.Workspace, state *task.State, code *worktree.WorkTree) (*task.View, error) {
	in, err := Inputs(ctx, w, state, code)
	if err != nil {
		return nil, err
	}
	in.AssumePass = true
	return evaluate(ctx, w, state, in, code)
}

// Judge is Here for questions about single records. Ask its Err after its answers.
func Judge(ctx context.Context, w *workspace.Workspace, state *task.State, code *worktree.WorkTree) (*task.Judge, error) {
	in, err := Inputs(ctx, w, state, code)
	return task.NewJudge(state, in), err
}

// At returns the view of a task on a commit of a branch.
func At(ctx context.Context, w *workspace.Workspace, state *task.State, commit, branch string) (*task.View, error) {
	in, inputsErr := inputsOf(ctx, w, state)
	content, err := w.Tree.CommitContent(ctx, commit)
	if err := cmp.Or(inputsErr, err); err != nil {
		return nil, err
	}
	in.Basis = task.Basis{Kind: task.NamedCommit, Branch: branch, Commit: commit, WorktreeID: w.WorktreeID()}
	in.Code = w.Tree.HistoryOfCommit(ctx, content, commit)
	return evaluate(ctx, w, state, in, nil)
}

// inputsOf returns all but the code and the branch.
func inputsOf(ctx context.Context, w *workspace.Workspace, state *task.State) (task.Inputs, error) {
	base, err := w.DefaultBranch(ctx)
	return task.Inputs{Base: base, Checks: w.Checks(state), Reader: readerOf(w), Now: w.Env.Now()}, err
}

func readerOf(w *workspace.Workspace) task.Reader {
	reader := w.LoadSession().Reader(w.WorktreeID())
	reader.Name = w.Identity().Name
	reader.Email = w.Identity().Email
	reader.ToUser = w.Paths.ToUser
	reader.AsSpelled = w.Paths.AsSpelled
	exists := make(map[string]bool)
	reader.Exists = func(path string) bool {
		if _, known := exists[path]; !known {
			exists[path] = store.IsWorkTreePath(path) && w.Files.Exists(path)
		}
		return exists[path]
	}
	return reader
}

// evaluate also makes the verdicts fit to be shown. Code is the work tree of w, if that is the basis.
func evaluate(ctx context.Context, w *workspace.Workspace, state *task.State, in task.Inputs, code *worktree.WorkTree) (*task.View, error) {
	v := task.Evaluate(state, in)
	for i, verdict := range v.Verdicts {
		v.Verdicts[i].Command = w.MaskCommand(verdict.Command)
		if verdict.State != task.Outdated || code == nil || in.Outline {
			continue
		}
		since, err := SinceRun(ctx, w, verdict, code)
		if err != nil {
			return nil, err
		}
		v.Verdicts[i].Since = since
	}
	v.Gate = v.Verdicts.Gate()
	return v, v.Err()
}

// SinceRun says what has changed in a stale check's scope since it ran, as far as that is known.
func SinceRun(ctx context.Context, w *workspace.Workspace, v task.Verdict, code *worktree.WorkTree) (string, error) {
	if branch := v.Run.Branch; branch != w.Position.Branch && len(v.Run.Dirty) > 0 && branch != "" {
		return "that was on the uncommitted work of " + branch, nil
	}
	edits, _, err := w.EditsSince(ctx, code, v.Run.Commit, v.Run.Dirty)
	inScope := code.Scope(v.Paths)
	changed := list.Where(task.Commit{Edits: edits}.Files(), func(path string) bool {
		outputs := v.Run.Result.Outputs
		if code.Blob(path) == "" {
			return inScope(path) && !slices.Contains(record.Paths(outputs), path)
		}
		return inScope(path) && !slices.Contains(outputs, record.File{Path: path, Blob: code.Blob(path)})
	})
	if len(changed) == 0 {
		return "", err
	}
	return fmt.Sprintf("%s %s changed since", text.List(changed), text.Agree(len(changed), "has", "have")), err
}

// UnderLock is [Current] for a transaction, which has scanned the reader's work tree and may look at no
// other. The tip of the task's branch stands in for that.
func UnderLock(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) (*task.View, error) {
	l := New(ctx, w, Outline)
	l.own().code = tx.Code
	in, inputsErr := Inputs(ctx, w, tx.State, nil)
	branch, err := branchOf(ctx, w, tx.State)
	if err := cmp.Or(inputsErr, err); err != nil {
		return nil, err
	}
	in.Branch = branch
	in.Branch.Worktree = ""
	return l.view(ctx, tx.State, in, nil)
}
