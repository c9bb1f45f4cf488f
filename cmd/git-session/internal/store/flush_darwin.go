package store

import (
	"os"
	"syscall"
)

// flush hands a file to the drive. The slow part of [os.File.Sync], emptying the drive's
// cache, is left to the durable write that follows.
func flush(f *os.File, _ int) (flushedAll bool, err error) {
	return false, syscall.Fsync(int(f.Fd()))
}
