//go:build !linux && !darwin

package worktree

import (
	"io/fs"
	"time"
)

// changeTime falls back on the modification time.
func changeTime(info fs.FileInfo) time.Time { return info.ModTime() }
