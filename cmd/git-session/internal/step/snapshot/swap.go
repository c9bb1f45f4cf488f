package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
)

// A placement puts a version at a path, or clears the path.
type placement struct {
	path string
	vault.Version
}

// A swap changes files, whose contents are in the vault, and entries of the index.
type swap struct {
	files []placement
	index []worktree.IndexEntry
	// intended are the files to add to the index with no content.
	intended []string
}

// carryOut does all that is slow or needs room before it changes any file. What remains is
// not interrupted, and a swap that is killed there can be repeated. A file that cannot be
// written is skipped, and keeps its entry in the index.
func (k *Store) carryOut(ctx context.Context, s swap) ([]Skipped, error) {
	if s.size() == 0 {
		return nil, nil
	}
	if obstacle := k.obstacleTo(s.files); obstacle != "" {
		return nil, fault.Refused("local-changes", "no file was changed, since %s is in the way", obstacle).Hint("move it aside, and repeat the command")
	}
	temp, remove, err := k.w.Files.TempDir(".")
	if err != nil {
		return nil, err
	}
	defer remove()
	prepared := func(i int) string { return temp + "/" + strconv.Itoa(i) }
	failures := make(map[string]error)
	for i, f := range s.files {
		failures[f.path] = cmp.Or(ctx.Err(), k.write(prepared(i), f))
		if stopsAll(failures[f.path]) {
			return nil, fmt.Errorf("no file was changed, since %s could not be written: %w", f.path, failures[f.path])
		}
	}
	var staged []string
	for _, entry := range s.index {
		staged = append(staged, entry.ID)
	}
	if err := k.giveToGit(ctx, staged...); err != nil {
		return nil, err
	}

	for _, f := range s.files {
		if !f.Exists() {
			failures[f.path] = k.remove(f.path)
		}
	}
	var skipped []Skipped
	for i, f := range s.files {
		if f.Exists() && failures[f.path] == nil {
			failures[f.path] = k.moveIn(prepared(i), f.path)
		}
		if failures[f.path] != nil {
			skipped = append(skipped, Skipped{f.path, failures[f.path]})
		}
	}
	ctx = context.WithoutCancel(ctx)
	index := slices.DeleteFunc(s.index, func(e worktree.IndexEntry) bool { return failures[e.Path] != nil })
	intended := slices.DeleteFunc(s.intended, func(path string) bool { return failures[path] != nil })
	return skipped, cmp.Or(k.w.Tree.SetIndex(ctx, index), k.w.Tree.IntendToAdd(ctx, intended))
}

// obstacleTo returns a file that stays, and is where a folder has to be or inside a folder
// that has to go.
func (k *Store) obstacleTo(files []placement) string {
	leaving := make(map[string]bool)
	for _, f := range files {
		leaving[f.path] = !f.Exists()
	}
	for _, f := range files {
		blocker := k.blocker(f.path)
		if !f.Exists() || leaving[blocker] {
			continue
		}
		if obstacle := cmp.Or(blocker, k.obstacleIn(f.path, leaving)); obstacle != "" {
			return obstacle
		}
	}
	return ""
}

// obstacleIn returns a file that is inside a folder and is not leaving, or "".
func (k *Store) obstacleIn(folder string, leaving map[string]bool) (obstacle string) {
	if info, err := k.disk.Lstat(folder); err != nil || !info.IsDir() {
		return ""
	}
	_ = fs.WalkDir(k.disk.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return nil
		}
		if !leaving[name] {
			obstacle = name
		}
		return err
	})
	return obstacle
}

// write prepares a file. One that replaces a private file is private too.
func (k *Store) write(name string, f placement) error {
	permissions := fs.FileMode(0o666)
	switch {
	case !f.Exists():
		return nil
	case f.Mode == vault.Link && k.hasLinks:
		var target strings.Builder
		if err := k.vault.Copy(&target, f.ID); err != nil {
			return err
		}
		return k.disk.Symlink(target.String(), name)
	case f.Mode == vault.Executable:
		permissions = 0o777
	}
	if old, err := k.disk.Lstat(f.path); err == nil && old.Mode().Perm()&0o077 == 0 {
		permissions &= 0o700
	}
	out, err := k.disk.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	return errors.Join(k.vault.Copy(out, f.ID), out.Close())
}

// remove also removes the folders that it leaves empty, as git does.
func (k *Store) remove(file string) error {
	if err := k.disk.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(file); dir != "." && k.disk.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (k *Store) moveIn(prepared, file string) error {
	if blocker := k.blocker(file); blocker != "" { // a link that the same snapshot has just made
		return fmt.Errorf("%s is no folder", blocker)
	}
	if info, err := k.disk.Lstat(file); err == nil && info.IsDir() {
		if obstacle := k.obstacleIn(file, nil); obstacle != "" { // it could not be removed
			return fmt.Errorf("%s is in the way", obstacle)
		}
		if err := k.disk.RemoveAll(file); err != nil {
			return err
		}
	}
	return cmp.Or(k.disk.MkdirAll(path.Dir(file), 0o777), k.disk.Rename(prepared, file))
}

func (s swap) size() int { return len(s.files) + len(s.index) + len(s.intended) }
