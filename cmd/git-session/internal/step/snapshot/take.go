package snapshot

import (
	"cmp"
	"context"
	"path"
	"slices"

	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
)

// MaxFile is the size above which a file is left out of a save point, and is not carried.
const MaxFile = 32 << 20

// Take makes a save point, or finds the same one. It is nil if it would hold nothing. Left
// are the nested repositories and very large files, which it cannot hold.
func (k *Keeper) Take(ctx context.Context, taskName string, work []worktree.Change) (m *vault.Manifest, left []string, err error) {
	var held []worktree.Change
	for _, change := range work {
		if info, err := k.disk.Lstat(change.Path); change.Nested || err == nil && info.Size() > MaxFile {
			left = append(left, change.Path)
		} else {
			held = append(held, change)
		}
	}
	if len(held) == 0 {
		return nil, left, nil
	}
	if m, err = k.read(ctx, taskName, vault.Saved, held); err != nil {
		return nil, left, err
	}
	if earlier := k.Of(taskName); len(earlier) > 0 && earlier[0].Why == vault.Saved && !earlier[0].Settled && slices.Equal(earlier[0].Entries, m.Entries) {
		m.ID = earlier[0].ID
	}
	return m, left, k.vault.Add(m)
}

// read puts the contents of some changes in the vault, and returns their manifest.
func (k *Keeper) read(ctx context.Context, taskName string, why vault.Why, work []worktree.Change) (m *vault.Manifest, err error) {
	m = &vault.Manifest{At: k.w.Env.Now(), Why: why, Owner: Owner(taskName), Head: k.w.Position.Head}
	misspelled := k.misspelled(worktree.Paths(work))
	for _, change := range work {
		e := vault.Entry{Path: change.Path, Base: change.Head, Staged: change.Index}
		if !misspelled[e.Path] {
			e.Working, err = k.onDisk(e.Path, e.Staged.Mode, true)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		m.Entries = append(m.Entries, e)
	}
	return m, k.keepBlobs(ctx, m.Contents())
}

// Discard saves changes, none of them nested, and then undoes them. After an interruption,
// the rest goes under the snapshot that has it all.
func (k *Keeper) Discard(ctx context.Context, taskName string, work []worktree.Change) (*vault.Manifest, error) {
	m, err := k.read(ctx, taskName, vault.Discarded, work)
	if err != nil {
		return nil, err
	}
	entries := m.Entries
	if earlier := k.Of(taskName); len(earlier) > 0 && continues(m, earlier[0]) {
		m = earlier[0]
	}
	if err := k.vault.Add(m); err != nil {
		return nil, err
	}
	// The attributes go first, since they say how the other files are written.
	isAttributes := func(e vault.Entry) bool { return path.Base(e.Path) == ".gitattributes" }
	attributes := slices.DeleteFunc(slices.Clone(entries), func(e vault.Entry) bool { return !isAttributes(e) })
	if err := k.undo(ctx, attributes); err != nil {
		return m, err
	}
	return m, k.undo(ctx, slices.DeleteFunc(slices.Clone(entries), isAttributes))
}

// continues reports whether a discard is what an interruption left of an earlier one.
func continues(rest, earlier *vault.Manifest) bool {
	isNew := func(e vault.Entry) bool {
		return !slices.ContainsFunc(earlier.Entries, func(old vault.Entry) bool {
			return old.Path == e.Path && (e.Staged == old.Staged || e.Staged == e.Base) && (e.Working == old.Working || e.Working == e.Base)
		})
	}
	return earlier.Why == vault.Discarded && !earlier.Settled && earlier.Head == rest.Head && !slices.ContainsFunc(rest.Entries, isNew)
}

func (k *Keeper) undo(ctx context.Context, entries []vault.Entry) error {
	var s swap
	for _, e := range entries {
		committed, err := k.checkedOut(ctx, e.Path, e.Base)
		if err != nil {
			return err
		}
		if committed != e.Working {
			s.files = append(s.files, placement{e.Path, committed})
		}
		s.index = append(s.index, placement{e.Path, e.Base})
	}
	return k.carryOut(ctx, s)
}
