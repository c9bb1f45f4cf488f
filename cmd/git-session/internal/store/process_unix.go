//go:build unix

package store

import (
	"errors"
	"syscall"
)

// IsRunning reports whether a process with this id exists on this machine.
func IsRunning(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
