package worktree

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime returns the inode's change time, which no program can set back.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
