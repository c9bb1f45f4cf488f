package store

import (
	"context"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until this process alone holds the named lock, or ctx ends. The
// system releases the lock when its holder dies, so none is ever left over.
func (d *Dir) Lock(ctx context.Context, file string) (unlock func(), err error) {
	created, err := d.Create(file, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	_ = created.Close()

	// lockedfile has no time-out, so the waiting is done on the side.
	type outcome struct {
		unlock func()
		err    error
	}
	acquired := make(chan outcome)
	go func() {
		unlock, err := lockedfile.MutexAt(d.Path(file)).Lock()
		select {
		case acquired <- outcome{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case got := <-acquired:
		return got.unlock, got.err
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for %s: %w", d.Path(file), ctx.Err())
	}
}
