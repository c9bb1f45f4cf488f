package snapshot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
)

// Restored is what a restore did.
type Restored struct {
	// Paths is empty if the work was here already, and IsCommitted then says that it is in HEAD.
	Paths       []string
	IsCommitted bool
	// Conflicts could not be merged with what was committed since. Git has them as unmerged.
	Conflicts []string
	// Unmerged are as they were saved, since this clone lacks the commit that they were based on.
	Unmerged []string
	// Unstaged had a staged version of their own, which no longer fits HEAD.
	Unstaged []string
	// Skipped could not be restored, and are still in the snapshot.
	Skipped []Skipped
}

// Restore brings a snapshot's work into the work tree and the index, and changes nothing
// if that would overwrite other work. Whether it is here is decided by ids and modes.
func (k *Store) Restore(ctx context.Context, m *vault.Manifest) (Restored, error) {
	code, scanErr := k.w.ScanUnread(ctx)
	inHead, err := k.w.Tree.Versions(ctx, k.w.Position.Head)
	if err := cmp.Or(m.Check(), scanErr, err); err != nil {
		return Restored{}, err
	}
	m, impossible := possibleHere(m)
	r := &restoring{Store: k, manifest: m, inHead: inHead, changes: make(map[string]worktree.Change), misspelled: k.misspelled(m.Paths())}
	r.result.Skipped = impossible
	for _, change := range code.Changes {
		r.changes[change.Path] = change
	}
	if err := r.checkOutSides(ctx); err != nil {
		return Restored{}, err
	}
	r.result.IsCommitted = len(impossible) == 0
	for _, e := range m.Entries {
		err := r.plan(ctx, e)
		if stopsAll(err) {
			return Restored{}, err
		} else if err != nil {
			r.result.IsCommitted = false
			r.result.Skipped = append(r.result.Skipped, Skipped{e.Path, err})
		}
	}
	if len(r.overwritten) > 0 {
		return Restored{}, fault.Refused("local-changes", "nothing was restored, since that would overwrite your changes to %s", text.List(r.overwritten)).
			Hint("git session start --stash, then git session restore %s", m.ID)
	}
	skipped, err := k.carryOut(ctx, r.swap)
	r.result.skip(skipped)
	return r.result, err
}

var errImpossibleName = errors.New("this system cannot have a file of that name")

// possibleHere leaves out of a snapshot the names that Windows refuses, such as one with a colon.
func possibleHere(m *vault.Manifest) (rest *vault.Manifest, impossible []Skipped) {
	rest = new(*m)
	rest.Entries = nil
	for _, e := range m.Entries {
		if store.IsWorkTreePath(e.Path) {
			rest.Entries = append(rest.Entries, e)
		} else {
			impossible = append(impossible, Skipped{e.Path, errImpossibleName})
		}
	}
	return rest, impossible
}

func (r *Restored) skip(skipped []Skipped) {
	isSkipped := func(path string) bool {
		return slices.ContainsFunc(skipped, func(s Skipped) bool { return s.Path == path })
	}
	r.Paths = slices.DeleteFunc(r.Paths, isSkipped)
	r.Conflicts = slices.DeleteFunc(r.Conflicts, isSkipped)
	r.Skipped = append(r.Skipped, skipped...)
}

type restoring struct {
	*Store
	manifest   *vault.Manifest
	inHead     map[string]vault.Version
	changes    map[string]worktree.Change
	misspelled map[string]bool
	// saved are the entries that travelled as git stores them. Ours and bases are the other
	// two sides of the files that need a merge.
	saved, ours, bases checkouts

	swap        swap
	overwritten []string
	result      Restored
}

// needsMerge reports whether someone has committed to a file since it was saved.
func (r *restoring) needsMerge(e vault.Entry) bool {
	head := r.inHead[e.Path]
	return head != e.Base && head != e.Working
}

func (r *restoring) checkOutSides(ctx context.Context) (err error) {
	var saved, ours, bases []placement
	var savedIDs []string
	for _, e := range r.manifest.Entries {
		if e.Cleaned {
			saved = append(saved, placement{e.Path, e.Working})
			savedIDs = append(savedIDs, e.Working.ID)
		}
		if r.needsMerge(e) {
			ours = append(ours, placement{e.Path, r.inHead[e.Path]})
			bases = append(bases, placement{e.Path, e.Base})
		}
	}
	if len(ours) > 0 {
		if err := r.refuseIfBehind(ctx); err != nil {
			return err
		}
	}
	if err := r.giveToGit(ctx, savedIDs...); err != nil {
		return err
	}
	if r.saved, err = r.checkOut(ctx, saved); err != nil {
		return err
	}
	if r.ours, err = r.checkOut(ctx, ours); err != nil {
		return err
	}
	r.bases, err = r.checkOut(ctx, bases)
	return err
}

// refuseIfBehind stops a merge that would only make the pull fail.
func (r *restoring) refuseIfBehind(ctx context.Context) error {
	if r.manifest.Why != vault.Carried || r.manifest.Head == "" {
		return nil
	}
	isBehind, err := r.w.History().Contains(ctx, r.manifest.Head, r.w.Position.Head)
	if isBehind {
		return fault.Refused("does-not-apply", "nothing was restored, since the work builds on commits that this branch lacks").
			Hint("git pull, then git session start --restore")
	}
	return err
}

func (r *restoring) plan(ctx context.Context, e vault.Entry) error {
	if !r.vault.HasAll(e.Contents()) {
		return vault.ErrDamaged
	}
	wanted, err := r.wanted(ctx, e)
	if err != nil {
		return err
	}
	var now vault.Version
	if !r.misspelled[e.Path] {
		if now, err = r.onDisk(e.Path, wanted.Mode, false); err != nil {
			return err
		}
	}
	head := r.inHead[e.Path]
	change, isChanged := r.changes[e.Path]
	if isChanged {
		r.result.IsCommitted = false
	} else {
		change.Index = head
	}
	planned := r.swap.size()
	if now != wanted.Version {
		// A file that HEAD lacks is the user's own even if git ignores it.
		isOwn := isChanged || !head.Exists()
		if isOwn && now.Exists() && now != head {
			r.overwritten = append(r.overwritten, e.Path)
		}
		r.swap.files = append(r.swap.files, placement{e.Path, wanted.Version})
	}
	if wanted.conflicts {
		err = r.planConflict(ctx, e, change)
	} else {
		r.planIndex(e, change)
	}
	if r.swap.size() > planned {
		r.result.Paths = append(r.result.Paths, e.Path)
	}
	return err
}

func (r *restoring) planIndex(e vault.Entry, change worktree.Change) {
	head := r.inHead[e.Path]
	switch {
	case e.IntentToAdd && !change.IntentToAdd && !change.Index.Exists() && e.Working.Exists():
		r.swap.intended = append(r.swap.intended, e.Path)
	case e.Staged == e.Base || e.Staged == change.Index:
	case head == e.Base:
		r.stage(worktree.IndexEntry{Path: e.Path, Version: e.Staged}, change)
	case e.Staged != e.Working:
		r.result.Unstaged = append(r.result.Unstaged, e.Path)
	}
}

func (r *restoring) stage(entry worktree.IndexEntry, change worktree.Change) {
	if change.Index != r.inHead[entry.Path] && !slices.Contains(r.overwritten, entry.Path) {
		r.overwritten = append(r.overwritten, entry.Path)
	}
	r.swap.index = append(r.swap.index, entry)
}

// planConflict gives the index all three sides, so that git stops at the file as at a conflict
// of its own.
func (r *restoring) planConflict(ctx context.Context, e vault.Entry, change worktree.Change) (err error) {
	r.result.IsCommitted = false
	r.result.Conflicts = append(r.result.Conflicts, e.Path)
	if change.Unmerged {
		return nil
	}
	theirs := e.Working
	if theirs.Exists() && !e.Cleaned {
		filters := "--path=" + e.Path
		if theirs.Mode == vault.Link {
			filters = "--no-filters"
		}
		theirs.ID, err = r.w.Repo.Command("hash-object", "-w", filters, "--", r.vault.Path(theirs.ID)).WithConfig("core.safecrlf=false").Text(ctx)
	}
	r.stage(worktree.IndexEntry{Path: e.Path, Conflict: [3]vault.Version{e.Base, r.inHead[e.Path], theirs}}, change)
	return err
}
