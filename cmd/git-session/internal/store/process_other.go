//go:build !unix

package store

import "os"

// IsRunning reports whether a process with this id exists on this machine.
func IsRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	_ = process.Release()
	return true
}
