// Package snapshot keeps uncommitted work, and brings it back.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// A Store moves files between a work tree and the vault, whose lock it holds until Close.
type Store struct {
	w     *workspace.Workspace
	vault *vault.Vault
	// disk is the work tree.
	disk *os.Root
	// trustsMode and hasLinks are core.fileMode and core.symlinks.
	trustsMode, hasLinks bool
	unlock               func()
}

// Open waits for the vault.
func Open(ctx context.Context, w *workspace.Workspace) (*Store, error) {
	k := &Store{w: w, vault: w.Tree.Vault}
	k.trustsMode, _ = git.ParseBool(cmp.Or(w.Repo.Settings.Get("core.filemode"), "true"))
	k.hasLinks, _ = git.ParseBool(cmp.Or(w.Repo.Settings.Get("core.symlinks"), "true"))
	var err error
	if k.disk, err = os.OpenRoot(w.Repo.WorkTree); err != nil {
		return nil, err
	}
	if k.unlock, err = k.vault.Lock(ctx); err != nil {
		return nil, errors.Join(err, k.disk.Close())
	}
	return k, nil
}

// Close tidies the vault, and lets go of it.
func (k *Store) Close() {
	if err := k.vault.Prune(); err != nil {
		k.w.Env.Warn("old snapshots were not cleared: " + text.OneLine(err.Error()))
	}
	k.unlock()
	_ = k.disk.Close()
}

// List returns the clone's snapshots, the newest first. Close reports any that is damaged.
func (k *Store) List() []*vault.Manifest {
	all, _ := k.vault.List()
	return all
}

// Drop deletes a snapshot from this clone.
func (k *Store) Drop(m *vault.Manifest) error { return k.vault.Drop(m) }

// Settle keeps snapshots from being restored unless they are named.
func (k *Store) Settle(snapshots ...*vault.Manifest) (err error) {
	for _, m := range snapshots {
		if !m.Settled {
			m.Settled = true
			err = errors.Join(err, k.vault.Update(m))
		}
	}
	return err
}

// Of returns a task's snapshots, the newest first.
func (k *Store) Of(taskName string) []*vault.Manifest {
	return slices.DeleteFunc(k.List(), func(m *vault.Manifest) bool { return m.Owner != vault.Owner(taskName) })
}

// A Skipped is a file that was passed over, so that the others could go on.
type Skipped struct {
	Path string
	Err  error
}

func (s Skipped) String() string {
	reason := s.Err
	for errors.Unwrap(reason) != nil { // the system's error names a temporary file
		reason = errors.Unwrap(reason)
	}
	return fmt.Sprintf("%s (%v)", text.OneLine(s.Path), reason)
}

// Describe lists files with their reasons.
func Describe(skipped []Skipped) string {
	names := make([]string, len(skipped))
	for i, s := range skipped {
		names[i] = s.String()
	}
	return text.List(names)
}

// stopsAll reports whether a failure is not one file's alone.
func stopsAll(err error) bool {
	return slices.ContainsFunc([]error{context.Canceled, context.DeadlineExceeded, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS}, func(cause error) bool {
		return errors.Is(err, cause)
	})
}
