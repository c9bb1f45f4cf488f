package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes"
)

// swapDir is where files are prepared. It is in the work tree so that a rename can bring
// them in, and it hides itself from git.
const swapDir = ".git-session-swap"

// A placement puts a version at a path, or clears the path.
type placement struct {
	path string
	vault.Version
}

// A swap changes files, whose contents are in the vault, and entries of the index.
type swap struct{ files, index []placement }

// carryOut does all that is slow or needs room before it changes any file. What remains is
// not interrupted, and a swap that is killed there can be repeated.
func (k *Keeper) carryOut(ctx context.Context, s swap) error {
	if len(s.files)+len(s.index) == 0 {
		return nil
	}
	if obstacle := k.obstacleTo(s.files); obstacle != "" {
		return fault.Refused("local-changes", "no file was changed, since %s is in the way", obstacle).Hint("move it aside, and repeat the command")
	}
	defer func() { _ = k.disk.RemoveAll(swapDir) }() // else the next swap does
	if err := k.prepare(ctx, s); err != nil {
		return err
	}
	for _, f := range s.files {
		if !f.Exists() {
			if err := k.remove(f.path); err != nil {
				return err
			}
		}
	}
	for i, f := range s.files {
		if f.Exists() {
			if err := k.moveIn(preparedName(i), f.path); err != nil {
				return err
			}
		}
	}
	return k.setIndex(context.WithoutCancel(ctx), s.index)
}

func preparedName(i int) string { return swapDir + "/" + strconv.Itoa(i) }

// obstacleTo returns a file that stays, and is where a folder has to be or inside a folder
// that has to go.
func (k *Keeper) obstacleTo(files []placement) (obstacle string) {
	leaving := make(map[string]bool)
	for _, f := range files {
		leaving[f.path] = !f.Exists()
	}
	for _, f := range files {
		if !f.Exists() || obstacle != "" {
			continue
		}
		if blocker := k.blocker(f.path); blocker != "" && !leaving[blocker] {
			return blocker
		} else if info, err := k.disk.Lstat(f.path); blocker != "" || err != nil || !info.IsDir() {
			continue
		}
		_ = fs.WalkDir(k.disk.FS(), f.path, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() && !leaving[name] {
				obstacle = name
			}
			return err
		})
	}
	return obstacle
}

func (k *Keeper) prepare(ctx context.Context, s swap) error {
	if err := cmp.Or(k.disk.RemoveAll(swapDir), k.disk.Mkdir(swapDir, 0o777), k.disk.WriteFile(swapDir+"/.gitignore", []byte("*\n"), 0o666)); err != nil {
		return err
	}
	for i, f := range s.files {
		if err := cmp.Or(ctx.Err(), k.write(preparedName(i), f)); err != nil {
			return fmt.Errorf("no file was changed, since %s could not be written: %w", f.path, err)
		}
	}
	var staged []string
	for _, entry := range s.index {
		staged = append(staged, entry.ID)
	}
	return k.giveToGit(ctx, staged...)
}

// write prepares a file. One that replaces a private file is private too.
func (k *Keeper) write(name string, f placement) error {
	permissions := fs.FileMode(0o666)
	switch f.Mode {
	case "":
		return nil
	case vault.Link:
		var target strings.Builder
		if err := k.vault.Copy(&target, f.ID); err != nil {
			return err
		}
		return k.disk.Symlink(target.String(), name)
	case vault.Executable:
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
func (k *Keeper) remove(file string) error {
	if err := k.disk.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(file); dir != "." && k.disk.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (k *Keeper) moveIn(prepared, file string) error {
	if blocker := k.blocker(file); blocker != "" { // a link that the same snapshot has just made
		return fmt.Errorf("%s cannot be written, since %s is no folder", file, blocker)
	}
	if info, err := k.disk.Lstat(file); err == nil && info.IsDir() { // it holds no file by now
		if err := k.disk.RemoveAll(file); err != nil {
			return err
		}
	}
	return cmp.Or(k.disk.MkdirAll(path.Dir(file), 0o777), k.disk.Rename(prepared, file))
}

func (k *Keeper) setIndex(ctx context.Context, entries []placement) error {
	if len(entries) == 0 {
		return nil
	}
	noBlob := strings.Repeat("0", len(gitnotes.Format(k.w.Repo.ObjectFormat).BlobID(nil)))
	var removals, additions strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&removals, "0 %s\t%s\x00", noBlob, e.path) // which also clears a conflict
		if e.Exists() {
			fmt.Fprintf(&additions, "%s %s\t%s\x00", e.Mode, e.ID, e.path)
		}
	}
	update := k.w.Repo.Command("update-index", "-z", "--index-info")
	if err := update.WithStdin(strings.NewReader(removals.String() + additions.String())).Run(ctx); err != nil {
		return err
	}
	return k.w.Repo.Command("update-index", "-q", "--unmerged", "--refresh").Run(ctx)
}
