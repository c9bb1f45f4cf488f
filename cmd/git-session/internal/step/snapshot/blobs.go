package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
)

// keepBlobs copies blobs from the repository, where gc may remove them.
func (k *Store) keepBlobs(ctx context.Context, ids []string) error {
	lacking := slices.DeleteFunc(slices.Clone(ids), k.vault.Has)
	return k.w.Tree.ReadBlobs(ctx, lacking, func(_ string, content io.Reader) error {
		_, err := k.vault.PutFrom(content)
		return err
	})
}

// giveToGit writes those of the contents that the vault holds into the repository.
func (k *Store) giveToGit(ctx context.Context, ids ...string) error {
	var files strings.Builder
	for _, id := range ids {
		if id != "" && k.vault.Has(id) {
			files.WriteString(k.vault.Path(id) + "\n")
		}
	}
	if files.Len() == 0 {
		return nil
	}
	return k.w.Repo.Command("hash-object", "-w", "--no-filters", "--stdin-paths").WithStdin(strings.NewReader(files.String())).Run(ctx)
}

// A checkout is a blob as this clone would write it to a path, or why it cannot.
type checkout struct {
	vault.Version
	err error
}

// checkouts are by path. The zero checkout is no file.
type checkouts map[string]checkout

// checkOut keeps blobs of the repository as this clone would write them to their paths.
func (k *Store) checkOut(ctx context.Context, files []placement) (checkouts, error) {
	var plain []worktree.IndexEntry
	var links []string
	for _, f := range files {
		if f.Mode == vault.Link {
			links = append(links, f.ID)
		} else if f.Exists() {
			plain = append(plain, worktree.IndexEntry{Path: f.path, Version: f.Version})
		}
	}
	done := make(checkouts)
	if err := cmp.Or(k.checkOutTogether(ctx, plain, done), k.keepBlobs(ctx, links)); stopsAll(err) {
		return nil, err
	}
	// Git does not say which file it failed on, so after a failure each is tried alone.
	for _, f := range files {
		if _, isDone := done[f.path]; isDone || !f.Exists() {
			continue
		}
		version, err := k.checkOutAlone(ctx, f)
		if stopsAll(err) {
			return nil, err
		}
		done[f.path] = checkout{version, err}
	}
	return done, nil
}

func (k *Store) checkOutTogether(ctx context.Context, entries []worktree.IndexEntry, done checkouts) error {
	if len(entries) == 0 {
		return nil
	}
	return k.w.Tree.CheckOut(ctx, entries, func(folder fs.FS) error {
		for _, e := range entries {
			f, err := folder.Open(e.Path)
			if err != nil {
				continue
			}
			e.ID, err = k.vault.PutFrom(f)
			if err := errors.Join(err, f.Close()); err != nil {
				return err
			}
			done[e.Path] = checkout{Version: e.Version}
		}
		return nil
	})
}

func (k *Store) checkOutAlone(ctx context.Context, f placement) (v vault.Version, err error) {
	if f.Mode == vault.Link {
		return f.Version, k.keepBlobs(ctx, []string{f.ID})
	}
	v.Mode = f.Mode
	v.ID, err = k.vault.Put(func(w io.Writer) error {
		return k.w.Repo.Command("cat-file", "--filters", "--path="+f.path, f.ID).Stream(ctx, w)
	})
	return v, err
}
