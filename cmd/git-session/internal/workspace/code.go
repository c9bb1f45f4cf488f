package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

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
				paths = append(paths, w.Paths.asSpelled(candidate))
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
