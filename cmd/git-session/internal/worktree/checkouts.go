package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/store"
)

// A Branch is where a branch of one name is, here and on a remote.
type Branch struct {
	Tip, Worktree string
	// IsInLostWorktree says that git has it checked out in a folder that is not there.
	IsInLostWorktree bool
	// Tracked is its tip on Remote, as last fetched.
	Tracked, Remote string
}

// Branches returns every branch by its name, in one process. Of the remotes that have one,
// the first in the list counts.
func (t *Tree) Branches(ctx context.Context, remotes []string) (map[string]Branch, error) {
	out, err := t.repo.Command("for-each-ref", "--format=%(objectname) %(refname) %(worktreepath)", "refs/heads/", "refs/remotes/").Text(ctx)
	branches := make(map[string]Branch)
	for line := range strings.SplitSeq(out, "\n") {
		tip, rest, _ := strings.Cut(line, " ")
		ref, path, _ := strings.Cut(rest, " ")
		if name, isLocal := strings.CutPrefix(ref, "refs/heads/"); isLocal { // these come first
			branches[name] = localBranch(tip, filepath.FromSlash(path))
		}
		for rank, remote := range remotes {
			name, isOnIt := strings.CutPrefix(ref, "refs/remotes/"+remote+"/")
			if b := branches[name]; isOnIt && name != "HEAD" && (b.Remote == "" || rank < slices.Index(remotes, b.Remote)) {
				b.Tracked = tip
				b.Remote = remote
				branches[name] = b
			}
		}
	}
	return branches, err
}

func localBranch(tip, worktree string) Branch {
	if worktree == "" {
		return Branch{Tip: tip}
	}
	if _, err := os.Stat(worktree); errors.Is(err, fs.ErrNotExist) {
		return Branch{Tip: tip, IsInLostWorktree: true}
	}
	return Branch{Tip: tip, Worktree: worktree}
}

// OtherWorktrees returns the paths of the clone's other worktrees that are still there.
func (t *Tree) OtherWorktrees(ctx context.Context) (paths []string, err error) {
	if _, err := os.Stat(filepath.Join(t.repo.CommonDir, "worktrees")); err != nil {
		return nil, nil //nolint:nilerr // then there are none
	}
	out, err := t.repo.Command("worktree", "list", "--porcelain").Text(ctx)
	for line := range strings.SplitSeq(out, "\n") {
		path, isPath := strings.CutPrefix(line, "worktree ")
		path = filepath.FromSlash(path)
		if _, err := os.Lstat(filepath.Join(path, ".git")); isPath && err == nil && path != t.repo.WorkTree {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// PathOfWorktree returns where another worktree is, by our id for it. It is empty for this
// one, and for one that has been removed. It starts no git.
func (t *Tree) PathOfWorktree(id string) string {
	if t.otherPaths == nil {
		t.otherPaths = make(map[string]string)
		for gitDir := range store.GitDirs(t.repo) {
			if saved, err := os.ReadFile(store.PathIn(gitDir, store.WorktreeID)); err == nil && gitDir != t.repo.GitDir {
				t.otherPaths[string(saved)] = workTreeOf(gitDir)
			}
		}
	}
	return t.otherPaths[id]
}

// IsOtherWorktree reports whether an id is that of another worktree, which is still there.
func (t *Tree) IsOtherWorktree(id string) bool { return t.PathOfWorktree(id) != "" }

func workTreeOf(gitDir string) string {
	dotGit := gitDir
	if link, err := os.ReadFile(filepath.Join(gitDir, "gitdir")); err == nil {
		dotGit = filepath.FromSlash(strings.TrimSpace(string(link)))
	}
	if !filepath.IsAbs(dotGit) {
		dotGit = filepath.Join(gitDir, dotGit)
	}
	if _, err := os.Lstat(dotGit); err != nil {
		return ""
	}
	return filepath.Dir(dotGit)
}
