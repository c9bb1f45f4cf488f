package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// flush syncs one of count files. For many, it syncs their whole file system instead, which
// also waits for other programs' writes.
func flush(f *os.File, count int) (flushedAll bool, err error) {
	const many = 8
	if count < many {
		return false, f.Sync()
	}
	return true, unix.Syncfs(int(f.Fd()))
}
