//go:build unix

package store

import (
	"os"
	"syscall"
)

// ownerToKeep returns a directory's owner, if we are root and it is someone else's.
func ownerToKeep(dir *os.Root) *owner {
	if os.Geteuid() != 0 {
		return nil
	}
	info, err := dir.Stat(".")
	if err != nil {
		return nil
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 {
		return &owner{user: int(stat.Uid), group: int(stat.Gid)}
	}
	return nil
}
