// Package worktree looks at a work tree: what is uncommitted, and what the files
// contain, there or in a commit. It also makes commits, and pushes them.
//
// Looking writes no object and leaves the index alone.
package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes/git"
)

// A Tree is one worktree of a repository.
type Tree struct {
	repo *git.Repository
	// dir holds this worktree's caches.
	dir *store.Dir
	// Vault holds the clone's snapshots.
	Vault *vault.Vault
	// History answers questions about its commits. Close it when done.
	History *history.Reader

	generated  history.Generated
	otherPaths map[string]string // by id, once asked for
	places     []task.Place      // as findPlaces found them
}

// New returns the work tree of repo, which keeps its own files in dir.
func New(repo *git.Repository, dir *store.Dir, snapshots *vault.Vault, generated history.Generated) *Tree {
	return &Tree{repo: repo, dir: dir, Vault: snapshots, generated: generated, History: history.NewReader(repo, dir, generated)}
}

func (t *Tree) path(file string) string {
	return filepath.Join(t.repo.WorkTree, filepath.FromSlash(file))
}

// Position returns where HEAD is. It normally starts no process.
func (t *Tree) Position(ctx context.Context) (task.Position, error) {
	var p task.Position
	ref, err := t.repo.SymbolicRef(ctx, "HEAD")
	switch {
	case err != nil:
		return p, err
	case ref != "":
		p.Head, err = t.repo.Ref(ctx, ref)
	default:
		p.Head, err = t.repo.Resolve(ctx, "HEAD")
		ref = t.gitFile("rebase-merge/head-name") + t.gitFile("rebase-apply/head-name")
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		p.Branch = branch
	}
	if err == nil {
		p.Operation, err = t.operation(ctx)
	}
	return p, err
}

func (t *Tree) gitFile(name string) string {
	data, _ := os.ReadFile(filepath.Join(t.repo.GitDir, name))
	return strings.TrimSpace(string(data))
}

func (t *Tree) operation(ctx context.Context) (string, error) {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(t.repo.GitDir, name))
		return err == nil
	}
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"BISECT_LOG", "bisect"},
	} {
		if exists(sign[0]) {
			return sign[1], nil
		}
	}
	// With reftable these are not files, but their message is.
	if exists("MERGE_MSG") {
		for _, sign := range [][2]string{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
			if id, err := t.repo.Resolve(ctx, sign[0]); id != "" || err != nil {
				return sign[1], err
			}
		}
	}
	return "", nil
}

// IsIgnored reports whether git ignores an untracked file.
func (t *Tree) IsIgnored(ctx context.Context, file string) (bool, error) {
	err := t.repo.Command("check-ignore", "--quiet", "--", "./"+file).Run(ctx)
	if git.Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// CanExclude reports whether a line of info/exclude would hide a file. It does not if git tracks
// the file, or if a rule with "!" outranks it.
func (t *Tree) CanExclude(ctx context.Context, file string) (bool, error) {
	if tracked, err := t.repo.Command("ls-files", "-z", "--", file).WithEnv(literalPaths...).Text(ctx); tracked != "" || err != nil {
		return false, err
	}
	out, err := t.repo.Command("check-ignore", "--verbose", "-z", "--stdin").WithStdin(strings.NewReader("./" + file + "\x00")).Text(ctx)
	if fields := git.Fields(out); len(fields) > 2 { // the source, its line, the rule and the path
		return !strings.HasPrefix(fields[2], "!"), nil
	}
	if git.Exited(err, 1) {
		return true, nil
	}
	return false, err
}
