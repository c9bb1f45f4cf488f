//go:build !linux && !darwin

package local

import "os"

func flush(f *os.File, _ int) (flushedAll bool, err error) { return false, f.Sync() }
