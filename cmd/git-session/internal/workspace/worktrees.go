package workspace

import (
	"iter"
	"os"
	"path/filepath"

	"git-session/cmd/git-session/internal/local"
	"git-session/gitnotes/git"
)

// WorktreeDirs yields our folder in each worktree of the clone, open for that turn only.
func WorktreeDirs(repo *git.Repository) iter.Seq[*local.Dir] {
	gitDirs := []string{repo.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees")) // most clones have none
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(repo.CommonDir, "worktrees", entry.Name()))
	}
	return func(yield func(*local.Dir) bool) {
		for _, gitDir := range gitDirs {
			dir, err := local.Open(repo, gitDir)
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
