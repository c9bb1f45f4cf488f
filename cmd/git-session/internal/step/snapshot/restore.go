package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// Restored is what a restore did.
type Restored struct {
	// Paths is empty if the work was here already, and IsCommitted then says that it is in HEAD.
	Paths       []string
	IsCommitted bool
	// Conflicts could not be merged with what was committed since.
	Conflicts []string
	// Unmerged are as they were saved, since this clone lacks the commit that they were based on.
	Unmerged []string
	// Unstaged had a staged version of their own, which no longer fits HEAD.
	Unstaged []string
}

// Restore brings a snapshot's work into the work tree and the index, and changes nothing
// if that would overwrite other work. Whether it is here is decided by ids and modes.
func (k *Keeper) Restore(ctx context.Context, m *vault.Manifest) (Restored, error) {
	code, scanErr := k.w.ScanUnread(ctx)
	inHead, err := k.w.Tree.Versions(ctx, k.w.Position.Head)
	if err := cmp.Or(m.Check(), scanErr, err); err != nil {
		return Restored{}, err
	}
	r := &restoring{Keeper: k, manifest: m, inHead: inHead, changes: make(map[string]worktree.Change), misspelled: k.misspelled(m.Paths())}
	for _, change := range code.Changes {
		r.changes[change.Path] = change
	}
	r.result.IsCommitted = true
	for _, e := range m.Entries {
		if err := r.plan(ctx, e); err != nil {
			return Restored{}, err
		}
	}
	if len(r.overwritten) > 0 {
		return Restored{}, fault.Refused("local-changes", "nothing was restored, since that would overwrite your changes to %s", text.List(r.overwritten)).
			Hint("git session start --stash, then git session restore %s", m.ID)
	}
	return r.result, k.carryOut(ctx, r.swap)
}

type restoring struct {
	*Keeper
	manifest   *vault.Manifest
	inHead     map[string]vault.Version
	changes    map[string]worktree.Change
	misspelled map[string]bool

	swap        swap
	overwritten []string
	result      Restored
}

func (r *restoring) plan(ctx context.Context, e vault.Entry) (err error) {
	head := r.inHead[e.Path]
	change, isChanged := r.changes[e.Path]
	staged := head
	if isChanged {
		staged = change.Index
		r.result.IsCommitted = false
	}
	wanted, err := r.wanted(ctx, e, head)
	var now vault.Version
	if err == nil && !r.misspelled[e.Path] {
		now, err = r.onDisk(e.Path, wanted.Mode, false)
	}
	if err != nil {
		return err
	}
	needsFile := now != wanted
	hasOwnStaged := e.Staged != e.Base && e.Staged != staged
	needsIndex := hasOwnStaged && head == e.Base
	if hasOwnStaged && !needsIndex && e.Staged != e.Working {
		r.result.Unstaged = append(r.result.Unstaged, e.Path)
	}
	// A file that HEAD lacks is the user's own even if git ignores it.
	isEdited := now.Exists() && (now != head && (change.Unstaged || change.Staged) || !head.Exists())
	if needsFile && isEdited || needsIndex && staged != head {
		r.overwritten = append(r.overwritten, e.Path)
	}
	if needsFile {
		r.swap.files = append(r.swap.files, placement{e.Path, wanted})
	}
	if needsIndex {
		r.swap.index = append(r.swap.index, placement{e.Path, e.Staged})
	}
	if needsFile || needsIndex {
		r.result.Paths = append(r.result.Paths, e.Path)
	}
	return nil
}

// wanted returns the bytes that an entry gives on top of this HEAD.
func (r *restoring) wanted(ctx context.Context, e vault.Entry, head vault.Version) (saved vault.Version, err error) {
	saved = e.Working
	if e.Cleaned {
		err = r.giveToGit(ctx, saved.ID)
		if err == nil {
			saved, err = r.checkedOut(ctx, e.Path, saved)
		}
	}
	if err != nil || head == e.Base || head == e.Working {
		return saved, err
	}
	// Merging now would only make the pull fail.
	if r.manifest.Why == vault.Carried && r.manifest.Head != "" {
		switch isBehind, err := r.w.History().Contains(ctx, r.manifest.Head, r.w.Position.Head); {
		case err != nil:
			return saved, err
		case isBehind:
			return saved, fault.Refused("does-not-apply", "nothing was restored, since the work builds on commits that this branch lacks").
				Hint("git pull, then git session start --restore")
		}
	}
	return r.merge(ctx, e, head, saved)
}

// merge joins a saved file with what was committed to it since. Where markers cannot show
// a conflict the saved file wins, since HEAD has the other.
func (r *restoring) merge(ctx context.Context, e vault.Entry, head, saved vault.Version) (vault.Version, error) {
	ours, err := r.checkedOut(ctx, e.Path, head)
	if err != nil || ours == saved {
		return ours, err
	}
	base, err := r.checkedOut(ctx, e.Path, e.Base)
	switch _, isGone := errors.AsType[*git.Error](err); {
	case err != nil && !isGone:
		return saved, err
	case err == nil && base == saved:
		return ours, nil
	case isGone:
		r.result.Unmerged = append(r.result.Unmerged, e.Path)
		return cmp.Or(saved, ours), nil
	case !ours.Exists() || !saved.Exists() || ours.Mode == vault.Link || saved.Mode == vault.Link:
		r.result.Conflicts = append(r.result.Conflicts, e.Path)
		return cmp.Or(saved, ours), nil
	case !base.Exists():
		if base.ID, err = r.vault.Put(func(io.Writer) error { return nil }); err != nil {
			return saved, err
		}
	}
	merged := saved
	if saved.Mode == base.Mode {
		merged.Mode = ours.Mode
	}
	var exit *git.Error
	merged.ID, err = r.vault.Put(func(w io.Writer) error {
		err := r.w.Repo.Command("merge-file", "--stdout", "-L", "HEAD", "-L", "base", "-L", "snapshot",
			r.vault.Path(ours.ID), r.vault.Path(base.ID), r.vault.Path(saved.ID)).Stream(ctx, w)
		if errors.As(err, &exit) {
			return nil
		}
		return err
	})
	if exit != nil {
		r.result.Conflicts = append(r.result.Conflicts, e.Path)
	}
	// Up to 127, the status counts conflicts. Any other, as for a binary file, means no merge.
	if exit != nil && (exit.ExitCode < 0 || exit.ExitCode > 127) {
		return saved, err
	}
	return merged, err
}
