//go:build !linux && !darwin

package store

import "os"

func flush(f *os.File, _ int) (flushedAll bool, err error) { return false, f.Sync() }
