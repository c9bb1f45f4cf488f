package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

const (
	// swapMarker exists while git moves the ref for us. If it is there when we get
	// the lock, that git or its parent was killed.
	swapMarker = "swapping"

	// A live git holds a ref's lock for milliseconds.
	orphanedLockAge  = time.Second
	abandonedLockAge = time.Minute
)

// swap moves the ref from the tip that was read to next.
func (j *Journal) swap(ctx context.Context, next gitnotes.ID) error {
	if next == j.tip {
		return nil
	}
	j.clearRefLocks(ctx)
	marker, err := j.dir.Create(swapMarker, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	_ = marker.Close()
	err = j.store.Swap(ctx, Ref, j.tip, next)
	if err == nil {
		j.tip = next
	}
	if killed := git.Exited(err, -1); !killed {
		err = errors.Join(err, j.dir.Remove(swapMarker))
	}
	return err
}

// clearRefLocks removes the lock that a killed update-ref of ours left. Someone
// else's lock is removed only if it covers our ref alone and is long abandoned.
func (j *Journal) clearRefLocks(ctx context.Context) {
	refLock := filepath.Join(j.repo.CommonDir, filepath.FromSlash(Ref)+".lock")
	removeIfOlder(refLock, abandonedLockAge)

	marker, err := j.dir.Stat(swapMarker)
	if err != nil {
		return
	}
	for _, path := range []string{refLock, filepath.Join(j.repo.CommonDir, "reftable", "tables.list.lock")} {
		if lock, err := os.Stat(path); err == nil && lock.ModTime().Sub(marker.ModTime()).Abs() < abandonedLockAge {
			clearOrphanedLock(ctx, path)
		}
	}
}

// clearOrphanedLock removes a lock of ours, once it is too old for a live git.
func clearOrphanedLock(ctx context.Context, path string) {
	if lock, err := os.Stat(path); err == nil {
		pause(ctx, min(orphanedLockAge, orphanedLockAge-time.Since(lock.ModTime())))
		removeIfOlder(path, orphanedLockAge)
	}
}

func removeIfOlder(path string, age time.Duration) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) >= age {
		_ = os.Remove(path) // if it stays, git says so
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
