package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

// submoduleID identifies a submodule by its commit, as a tree does, and one that has
// changes by its files too.
func (t *Tree) submoduleID(ctx context.Context, path string) (string, error) {
	repo, err := git.Elsewhere(t.path(path)).Open(ctx)
	if err != nil || repo.Prefix != "" {
		return "", err
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	scan, err := New(repo, nil, nil, nothingGenerated{}).Scan(ctx)
	if err != nil || len(scan.Changes) == 0 && len(scan.Dirty()) == 0 {
		return head, err
	}
	return head + "+" + scan.Fingerprint(nil, nil), nil
}

// nestedID identifies an untracked repository by the sizes and times of the files that it
// does not ignore. Our own git lists them: its git would run whatever its config names.
func (t *Tree) nestedID(ctx context.Context, path string) (string, error) {
	scratch, err := t.newScratch()
	if err != nil {
		return "", err
	}
	defer scratch.remove()
	scratch.runner.Dir = t.path(path)
	out, err := scratch.command("ls-files", "--others", "--exclude-standard", "-z").
		WithEnv("GIT_DIR="+t.repo.GitDir, "GIT_WORK_TREE="+t.path(path)).Text(ctx)
	var stamps []string
	for _, file := range git.Fields(out) {
		if info, err := os.Lstat(t.path(path + "/" + file)); err == nil {
			stamps = append(stamps, file, stampOf(info))
		}
	}
	return "nested+" + record.Digest(stamps...)[:32], err
}

// isLinkedWorktree reports whether a folder is another worktree of this repository, as
// agents make them inside the main one. Its files are not our code.
func (t *Tree) isLinkedWorktree(path string) bool {
	link, err := os.ReadFile(t.path(path + "/.git"))
	gitDir, isLink := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	if err != nil || !isLink {
		return false
	}
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(t.path(path), gitDir)
	}
	theirs, theirErr := os.Stat(filepath.Dir(gitDir))
	ours, ourErr := os.Stat(filepath.Join(t.repo.CommonDir, "worktrees"))
	return theirErr == nil && ourErr == nil && os.SameFile(theirs, ours)
}

// nothingGenerated is for another repository, all of whose files count.
type nothingGenerated struct{}

func (nothingGenerated) IsGenerated(string) bool { return false }
func (nothingGenerated) GeneratedNames() string  { return "" }
