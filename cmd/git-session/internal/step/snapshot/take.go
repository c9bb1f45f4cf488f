package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
)

// MaxFile is the size above which a file is left out of a save point, and is not carried.
const MaxFile = 32 << 20

// Take makes a save point, or finds the same one. It is nil if it would hold nothing.
func (k *Store) Take(ctx context.Context, taskName string, work []worktree.Change) (*vault.Manifest, []Skipped, error) {
	m, skipped, err := k.read(ctx, taskName, vault.Saved, work)
	if err != nil || len(m.Entries) == 0 {
		return nil, skipped, err
	}
	last := k.vault.Latest(m.Owner, k.w.Tree.IsOtherWorktree)
	if last != nil && last.Why == vault.Saved && !last.Settled && slices.Equal(last.Entries, m.Entries) {
		m.ID = last.ID
	}
	return m, skipped, k.vault.Add(m)
}

// read puts the contents of some changes in the vault, and returns their manifest.
func (k *Store) read(ctx context.Context, taskName string, why vault.Why, work []worktree.Change) (m *vault.Manifest, skipped []Skipped, err error) {
	m = &vault.Manifest{At: k.w.Env.Now(), Why: why, Owner: vault.Owner(taskName), Worktree: k.w.WorktreeID(), Head: k.w.Position.Head}
	misspelled := k.misspelled(worktree.Paths(work))
	for _, change := range work {
		e := vault.Entry{Path: change.Path, Base: change.Head, Staged: change.Index, IntentToAdd: change.IntentToAdd}
		err := cmp.Or(ctx.Err(), k.admit(change, why))
		if err == nil && !misspelled[e.Path] {
			e.Working, err = k.onDisk(e.Path, e.Staged.Mode, true)
		}
		switch {
		case stopsAll(err):
			return nil, nil, err
		case err != nil:
			skipped = append(skipped, Skipped{e.Path, err})
		default:
			m.Entries = append(m.Entries, e)
		}
	}
	return m, skipped, k.keepBlobs(ctx, m.Contents())
}

// admit says why a snapshot cannot hold a change. A discard holds a file of any size.
func (k *Store) admit(change worktree.Change, why vault.Why) error {
	if change.Nested {
		return errors.New("a repository of its own")
	}
	if info, err := k.disk.Lstat(change.Path); err == nil && info.Size() > MaxFile && why == vault.Saved {
		return fmt.Errorf("over %d MiB", MaxFile>>20)
	}
	return nil
}

// Discard saves changes, and then undoes those that it has saved. The manifest is nil if that is
// none. After an interruption, the rest goes under the snapshot that has it all.
func (k *Store) Discard(ctx context.Context, taskName string, work []worktree.Change) (*vault.Manifest, []Skipped, error) {
	m, skipped, err := k.read(ctx, taskName, vault.Discarded, work)
	if err != nil || len(m.Entries) == 0 {
		return nil, skipped, err
	}
	// The attributes go first, since they say how the other files are written.
	var attributes, others []vault.Entry
	for _, e := range m.Entries {
		if path.Base(e.Path) == ".gitattributes" {
			attributes = append(attributes, e)
		} else {
			others = append(others, e)
		}
	}
	if last := k.vault.Latest(m.Owner, k.w.Tree.IsOtherWorktree); last != nil && continues(m, last) {
		m = last
	}
	if err := k.vault.Add(m); err != nil {
		return nil, skipped, err
	}
	for _, entries := range [][]vault.Entry{attributes, others} {
		left, err := k.undo(ctx, entries)
		skipped = append(skipped, left...)
		if err != nil {
			return m, skipped, err
		}
	}
	return m, skipped, nil
}

// continues reports whether a discard is what an interruption left of an earlier one.
func continues(rest, earlier *vault.Manifest) bool {
	if earlier.Why != vault.Discarded || earlier.Settled || earlier.Head != rest.Head {
		return false
	}
	saved := make(map[string]vault.Entry)
	for _, e := range earlier.Entries {
		saved[e.Path] = e
	}
	return !slices.ContainsFunc(rest.Entries, func(e vault.Entry) bool {
		old, wasSaved := saved[e.Path]
		hasStaged := e.Staged == old.Staged || e.Staged == e.Base
		hasWorking := e.Working == old.Working || e.Working == e.Base
		return !wasSaved || !hasStaged || !hasWorking
	})
}

func (k *Store) undo(ctx context.Context, entries []vault.Entry) (skipped []Skipped, err error) {
	var bases []placement
	for _, e := range entries {
		bases = append(bases, placement{e.Path, e.Base})
	}
	committed, err := k.checkOut(ctx, bases)
	if err != nil {
		return nil, err
	}
	var s swap
	for _, e := range entries {
		file := committed[e.Path]
		if file.err != nil {
			skipped = append(skipped, Skipped{e.Path, file.err})
			continue
		}
		if file.Version != e.Working {
			s.files = append(s.files, placement{e.Path, file.Version})
		}
		s.index = append(s.index, worktree.IndexEntry{Path: e.Path, Version: e.Base})
	}
	left, err := k.carryOut(ctx, s)
	return append(skipped, left...), err
}
