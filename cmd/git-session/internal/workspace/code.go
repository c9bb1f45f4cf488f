package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// HistoryOf returns the work tree with its history. It starts no hook, filter or
// network, so it may be used under the lock.
func (w *Workspace) HistoryOf(ctx context.Context, code *worktree.WorkTree) *worktree.History {
	if w.history == nil || w.history.Files != code.Files {
		w.history = w.Tree.HistoryOfWorkTree(ctx, code, w.Position.Head, w.Journal.IsLocal)
	}
	return w.history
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
			if store.IsWorkTreePath(candidate) && w.Files.Exists(candidate) {
				paths = append(paths, w.Paths.AsSpelled(candidate))
				return true
			}
		}
		return false
	})
	for _, path := range list.First(record.Distinct(paths), len(given)+maxNamed) {
		files = append(files, record.File{Path: path})
	}
	return files
}

// DefaultBranch returns the name of the one that others are merged into, or "" if there is none.
func (w *Workspace) DefaultBranch(ctx context.Context) (name string, err error) {
	if w.defaultBranch == "" {
		w.defaultBranch, _, err = w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	}
	return w.defaultBranch, err
}

// OwnWork returns a test for the user's own work on this branch, among some of HEAD's commits. That is
// never what a merge or a rebase has brought from the base, even if the user wrote it there.
func (w *Workspace) OwnWork(ctx context.Context, state *task.State, commits []task.Commit) (func(task.Commit) bool, error) {
	isUsers := func(c task.Commit) bool { return c.IsBy(w.Identity().Email) }
	if !slices.ContainsFunc(commits, isUsers) {
		return isUsers, nil
	}
	madeOn := w.History().MadeOn(ctx)
	isMadeHere := func(c task.Commit) bool { return c.ID == "" || madeOn[c.ID] == w.Position.Branch }
	if !slices.ContainsFunc(commits, func(c task.Commit) bool { return isUsers(c) && !isMadeHere(c) }) {
		return isUsers, nil
	}
	fork, err := w.ForkPoint(ctx, state)
	if fork == "" || err != nil {
		return isUsers, err
	}
	onBranch, err := w.History().Between(ctx, fork, w.Position.Head, max(history.MaxListed, len(commits)))
	return func(c task.Commit) bool {
		isOnBranch := slices.ContainsFunc(onBranch, func(own task.Commit) bool { return own.ID == c.ID })
		return isUsers(c) && (isOnBranch || isMadeHere(c))
	}, err
}
