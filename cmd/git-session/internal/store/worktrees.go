package store

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"git-session/gitnotes/git"
)

// GitDirs yields the git directory of each worktree of a clone, the main one first.
func GitDirs(repo *git.Repository) iter.Seq[string] {
	gitDirs := []string{repo.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees")) // most clones have none
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(repo.CommonDir, "worktrees", entry.Name()))
	}
	return slices.Values(gitDirs)
}

// PathIn returns the path of one of our files in a git directory.
func PathIn(gitDir, file string) string { return filepath.Join(gitDir, folder, file) }

// WorktreeDirs yields our folder in each worktree of a clone, open for that turn only.
func WorktreeDirs(repo *git.Repository) iter.Seq[*Dir] {
	return func(yield func(*Dir) bool) {
		for gitDir := range GitDirs(repo) {
			dir, err := Open(repo, gitDir)
			if err != nil { // it has just been removed
				continue
			}
			more := yield(dir)
			_ = dir.Close() // it was only a handle
			if !more {
				return
			}
		}
	}
}
