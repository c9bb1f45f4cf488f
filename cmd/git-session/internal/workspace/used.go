package workspace

import (
	"git-session/cmd/git-session/internal/store"
)

// usedFile says that the user has run a command in the clone.
const usedFile = "used"

// IsUsed reports whether the user has asked for git-session in a clone. The first release left
// no mark of that but the worktree's session.
func IsUsed(cloneDir, worktreeDir *store.Dir) bool {
	return cloneDir.Exists(usedFile) || worktreeDir.Exists(sessionFile)
}

// MarkUsed wakes the hooks that are set up for every repository.
func MarkUsed(cloneDir *store.Dir) {
	if !cloneDir.Exists(usedFile) {
		_ = cloneDir.Write(usedFile, nil) // in a read-only git directory they could keep nothing anyway
	}
}
