// Package snapshot keeps uncommitted work, and brings it back.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// Owner names a task in its snapshots.
func Owner(taskName string) string { return record.Digest(taskName)[:8] }

// A Keeper moves files between a work tree and the vault, whose lock it holds until Close.
type Keeper struct {
	w     *workspace.Workspace
	vault *vault.Vault
	// disk is the work tree.
	disk       *os.Root
	trustsMode bool
	unlock     func()
}

// Open waits for the vault.
func Open(ctx context.Context, w *workspace.Workspace) (*Keeper, error) {
	k := &Keeper{w: w, vault: w.Tree.Vault}
	k.trustsMode, _ = git.ParseBool(cmp.Or(w.Repo.Settings.Get("core.filemode"), "true"))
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
func (k *Keeper) Close() {
	if err := k.vault.Prune(); err != nil {
		k.w.Env.Warn("old snapshots were not cleared: " + text.OneLine(err.Error()))
	}
	k.unlock()
	_ = k.disk.Close()
}

// List returns the clone's snapshots, the newest first. Close reports any that is damaged.
func (k *Keeper) List() []*vault.Manifest {
	all, _ := k.vault.List()
	return all
}

// Drop deletes a snapshot from this clone.
func (k *Keeper) Drop(m *vault.Manifest) error { return k.vault.Drop(m) }

// Settle keeps snapshots from being restored unless they are named.
func (k *Keeper) Settle(snapshots ...*vault.Manifest) (err error) {
	for _, m := range snapshots {
		if !m.Settled {
			m.Settled = true
			err = errors.Join(err, k.vault.Update(m))
		}
	}
	return err
}

// Of returns a task's snapshots, the newest first.
func (k *Keeper) Of(taskName string) []*vault.Manifest {
	return slices.DeleteFunc(k.List(), func(m *vault.Manifest) bool { return m.Owner != Owner(taskName) })
}

// blocker returns the nearest to the top of a path's folders that is there and is no folder.
func (k *Keeper) blocker(file string) string {
	for i, c := range file {
		if c != '/' {
			continue
		}
		if info, err := k.disk.Lstat(file[:i]); err == nil && !info.IsDir() {
			return file[:i]
		}
	}
	return ""
}

// onDisk identifies a file, and keeps its bytes if asked to. Known is its mode where the
// file system has none.
func (k *Keeper) onDisk(file, known string, keep bool) (v vault.Version, err error) {
	if k.blocker(file) != "" {
		return v, nil
	}
	info, err := k.disk.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return v, nil
	} else if err != nil {
		return v, err
	}
	var content io.ReadSeeker
	size := info.Size()
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := k.disk.Readlink(file)
		if err != nil {
			return v, err
		}
		v.Mode = vault.Link
		content = strings.NewReader(target)
		size = int64(len(target))
	case info.Mode().IsRegular():
		f, err := k.disk.Open(file)
		if err != nil {
			return v, err
		}
		defer f.Close()
		v.Mode = vault.Regular
		if k.trustsMode && info.Mode()&0o100 != 0 || !k.trustsMode && known == vault.Executable {
			v.Mode = vault.Executable
		}
		content = f
	default:
		return v, fmt.Errorf("%s is not a regular file", file)
	}
	v.ID, err = k.vault.Identify(content, size)
	if err != nil || !keep || k.vault.Has(v.ID) {
		return v, err
	}
	v.ID, err = k.vault.Put(func(w io.Writer) error {
		_, seekErr := content.Seek(0, io.SeekStart)
		_, err := io.Copy(w, content)
		return cmp.Or(seekErr, err)
	})
	return v, err
}

// misspelled returns those of the paths that differ from another only in case, and that no
// file is spelled like. Where case is folded, they would reach the other's file.
func (k *Keeper) misspelled(paths []string) map[string]bool {
	twins := make(map[string]int)
	for _, file := range paths {
		twins[strings.ToLower(file)]++
	}
	wrong := make(map[string]bool)
	for _, file := range paths {
		if twins[strings.ToLower(file)] < 2 {
			continue
		}
		for name := file; name != "." && !wrong[file]; name = path.Dir(name) {
			wrong[file] = !slices.Contains(k.w.Files.List(path.Dir(name)), path.Base(name))
		}
	}
	return wrong
}

// keepOutput stores what a git command prints.
func (k *Keeper) keepOutput(ctx context.Context, args ...string) (id string, err error) {
	return k.vault.Put(func(w io.Writer) error { return k.w.Repo.Command(args...).Stream(ctx, w) })
}

// keepBlobs copies blobs from the repository, where gc may remove them.
func (k *Keeper) keepBlobs(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if k.vault.Has(id) {
			continue
		}
		if _, err := k.keepOutput(ctx, "cat-file", "blob", id); err != nil {
			return err
		}
	}
	return nil
}

// giveToGit writes those of the contents that the vault holds into the repository.
func (k *Keeper) giveToGit(ctx context.Context, ids ...string) error {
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

// checkedOut keeps a blob of the repository as this clone would write it to a path.
func (k *Keeper) checkedOut(ctx context.Context, file string, v vault.Version) (vault.Version, error) {
	if !v.Exists() || v.Mode == vault.Link {
		return v, k.keepBlobs(ctx, slices.DeleteFunc([]string{v.ID}, func(id string) bool { return id == "" }))
	}
	var err error
	v.ID, err = k.keepOutput(ctx, "cat-file", "--filters", "--path="+file, v.ID)
	return v, err
}
