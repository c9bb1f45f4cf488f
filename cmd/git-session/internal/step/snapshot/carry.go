package snapshot

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// Carry pushes a snapshot that was just taken in a form that suits any clone, and returns the
// commit that holds it.
func (k *Store) Carry(ctx context.Context, to journal.Remote, saved *vault.Manifest) (commit string, err error) {
	m := &vault.Manifest{At: saved.At, Why: vault.Carried, Owner: saved.Owner, Head: saved.Head, Entries: slices.Clone(saved.Entries)}
	if err := k.clean(ctx, m); err != nil {
		return "", err
	}
	manifest, err := json.Marshal(m)
	if err := cmp.Or(err, k.giveToGit(ctx, m.Contents()...), k.keepBlobs(ctx, m.Contents())); err != nil {
		return "", err
	}
	// The files were reviewed before the checks ran, and may have changed since.
	if err := k.reviewCarry(ctx, m); err != nil {
		return "", err
	}
	if m.Carry, err = k.w.Journal.Carry(ctx, to, manifest, m.Contents()); err != nil {
		return "", err
	}
	m.Settled = true // here, the save point stands for it
	return m.Carry, k.vault.Add(m)
}

// clean replaces the bytes on disk with what git would store.
func (k *Store) clean(ctx context.Context, m *vault.Manifest) error {
	verbatim, err := k.verbatim(ctx, m.Paths())
	if err != nil {
		return err
	}
	var entries []*vault.Entry
	var paths []string
	for i, e := range m.Entries {
		if e.Working.Exists() && e.Working.Mode != vault.Link && !verbatim[e.Path] {
			entries = append(entries, &m.Entries[i])
			paths = append(paths, e.Path)
		}
	}
	ids, err := k.w.Tree.StoreFiles(ctx, paths)
	if err != nil {
		return err
	}
	for i, e := range entries {
		e.Working.ID = ids[i]
		e.Cleaned = true
	}
	return nil
}

// verbatim returns the files that travel as they are on disk: those of Git LFS, whose pointer
// alone is of no use, and those in another encoding, whose attribute may itself be
// uncommitted. Every other filter runs, since it may be there to keep a secret.
func (k *Store) verbatim(ctx context.Context, paths []string) (map[string]bool, error) {
	out, err := k.w.Repo.Command("check-attr", "-z", "--stdin", "filter", "working-tree-encoding").
		WithStdin(strings.NewReader(strings.Join(paths, "\x00") + "\x00")).Text(ctx)
	const unset = "unspecified"
	files := make(map[string]bool)
	for f := range slices.Chunk(git.Fields(out), 6) { // a path, a name and a value, twice
		isRecoded := f[2] == unset && f[5] != unset
		files[f[0]] = f[2] == "lfs" || isRecoded
	}
	return files, err
}

// Fetch returns the snapshot that an end carried, and keeps a copy of it.
func (k *Store) Fetch(ctx context.Context, end *record.Record) (*vault.Manifest, error) {
	commit := end.End.Carried
	for _, m := range k.List() {
		if m.Carry == commit && k.vault.HasAll(m.Contents()) {
			return m, nil
		}
	}
	var parcel journal.CarriedSnapshot
	var err error = fault.Usage("no-remote", "this clone has no remote to fetch the carried work from").Hint("git remote add origin URL")
	for _, name := range k.w.Remotes().NotesSources(k.w.Repo.Settings) {
		parcel, err = k.w.Journal.Carried(ctx, remote.ForFetch(k.w, name), commit)
		if err == nil {
			break
		}
	}
	if err != nil {
		return nil, remote.Explain(err)
	}
	sent := vault.Manifest{Head: end.Commit}
	if parcel.Patch != nil {
		sent.Entries, err = k.w.Tree.PatchEntries(ctx, parcel.Patch)
	} else {
		err = json.Unmarshal(parcel.Manifest, &sent)
	}
	m := &vault.Manifest{
		At:      end.At,
		Why:     vault.Carried,
		Owner:   vault.Owner(end.Task),
		Head:    sent.Head,
		Carry:   commit,
		Settled: true,
		Entries: sent.Entries,
	}
	if err := cmp.Or(err, m.Check()); err != nil {
		return nil, fault.Refused("does-not-apply", "the carried work cannot be read here: %w", err).Hint("git pull, then git session start --restore")
	}
	if err := k.keepBlobs(ctx, m.Contents()); err != nil {
		return nil, err
	}
	for _, damaged := range k.List() {
		if damaged.Carry == commit {
			m.ID = damaged.ID
		}
	}
	return m, k.vault.Add(m)
}

// ObsoleteCarries returns the ends whose carried work can leave the remote, having kept a copy of
// each. Moot says that this worktree's own no longer matter, as when it carries again.
// Committed is nil unless the work tree is as HEAD has it.
func (k *Store) ObsoleteCarries(ctx context.Context, state *task.State, committed task.Files, moot bool) (served []*record.Record) {
	for _, end := range state.Carried {
		isHeld := state.HoldsCarried(end, k.w.WorktreeID())
		isInHead := committed != nil && len(end.Dirty) < record.MaxFiles && len(task.Changed(end.Dirty, committed)) == 0
		if !isInHead && !isHeld {
			continue
		}
		m, err := k.Fetch(ctx, end)
		if err != nil {
			continue // with no copy here, it stays
		}
		wasCommitted := func(e vault.Entry) bool { return committed != nil && committed.Blob(e.Path) != e.Base.ID }
		if isHeld && moot || slices.ContainsFunc(m.Entries, wasCommitted) {
			served = append(served, end)
		}
	}
	return served
}

// Release records that carried work is no longer on offer, and deletes it from the remote.
func Release(ctx context.Context, w *workspace.Workspace, end *record.Record) error {
	_, err := w.WriteOne(ctx, record.Record{
		Kind:       record.KindRestore,
		Text:       "carried work withdrawn on " + w.Env.Machine,
		Supersedes: []string{end.ID},
		Body:       record.Body{Target: end.ID},
	})
	if err == nil {
		remote.DropCarried(ctx, w, end.End.Carried)
	}
	return err
}
