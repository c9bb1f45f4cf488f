package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// Sight returns what a judge can see of the work tree. It starts no hook, filter or
// network, so it may be used under the lock.
func (w *Workspace) Sight(ctx context.Context, code *worktree.Scan) *worktree.Sight {
	if w.sight == nil || w.sight.Content != code.Content {
		w.sight = w.Tree.SightOfWorkTree(ctx, code, w.Position.Head, w.Journal.IsLocal)
	}
	return w.sight
}

// Judge returns the judge of a task on the work tree. Ask its Err after its answers.
func (w *Workspace) Judge(ctx context.Context, state *task.State, code *worktree.Scan) (*task.Judge, error) {
	return w.judge(ctx, state, w.Sight(ctx, code), w.Position.Branch)
}

// JudgeAt is Judge on a commit of a branch.
func (w *Workspace) JudgeAt(ctx context.Context, state *task.State, commit, branch string) (*task.Judge, error) {
	content, err := w.CodeAt(ctx, state, commit)
	if err != nil {
		return nil, err
	}
	return w.judge(ctx, state, w.Tree.SightOfCommit(ctx, content, commit), branch)
}

func (w *Workspace) judge(ctx context.Context, state *task.State, sight task.Sight, branch string) (*task.Judge, error) {
	base, _, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	return state.Judge(task.Viewpoint{
		Sight:    sight,
		Worktree: w.WorktreeID(),
		Branch:   branch,
		Reader:   w.LoadSession().Reader(w.WorktreeID()),
		Base:     base,
		Failing:  state.Verify(w.Checks(ctx, state), sight).Gate().State == task.Fail,
	}), err
}

// ForkPoint returns where this branch left its base, or "" on the base itself.
func (w *Workspace) ForkPoint(ctx context.Context, state *task.State) (string, error) {
	name, ref, baseErr := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	below, err := w.Ancestors(ctx, state)
	if err := cmp.Or(baseErr, err); err != nil || w.Position.Branch == "" {
		return "", err
	}
	var bases []string
	if name != "" {
		bases = []string{ref, "refs/heads/" + name}
	}
	if len(below) > 0 && below[0].HomeBranch() != w.Position.Branch {
		bases = append(bases, "refs/heads/"+cmp.Or(below[0].HomeBranch(), below[0].Name))
	} else if name == w.Position.Branch {
		return "", nil
	}
	return w.History().ForkPoint(ctx, w.Position.Head, bases)
}

// NamedFiles returns the given paths, and those that the texts name from the user's
// directory or from the top, as a record is bound to them.
func (w *Workspace) NamedFiles(given []string, texts ...string) (files []record.File) {
	const maxNamed = 20
	paths := slices.Clone(given)
	text.NamedPaths(strings.Join(texts, "\n"), func(word string) bool {
		for _, candidate := range []string{path.Join(w.Repo.Prefix, word), path.Clean(word)} {
			if local.IsWorkTreePath(candidate) && w.Files.Exists(candidate) {
				paths = append(paths, w.Paths.asSpelled(candidate))
				return true
			}
		}
		return false
	})
	for _, path := range record.Limited(record.Distinct(paths), len(given)+maxNamed) {
		files = append(files, record.File{Path: path})
	}
	return files
}
