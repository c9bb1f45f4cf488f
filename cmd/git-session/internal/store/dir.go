// Package store owns the files that git-session has in a git directory, and writes files in the
// work tree. No path can lead outside either.
//
// A file of ours is a [Cache], which may be deleted at any moment; [State], which changes only
// under its lock, and whose loss costs no record and no work; or one of the few [Precious] ones.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"git-session/gitnotes/git"
)

// folder is where our files are, inside a git directory.
const folder = "session"

// A Dir is a directory whose files are named by slash-separated relative paths.
// Its subdirectories appear when a file is written.
type Dir struct {
	root   *os.Root
	prefix string
	// shared is the mode of new directories, where core.sharedRepository asks for
	// more than the umask gives.
	shared fs.FileMode
	// owner gets the files that root makes here, so that a container does not lock them out.
	owner *owner
}

type owner struct{ user, group int }

// Open returns our folder in gitDir, which is repo's GitDir or CommonDir.
func Open(repo *git.Repository, gitDir string) (*Dir, error) {
	root, err := os.OpenRoot(gitDir)
	if err != nil {
		return nil, err
	}
	dir := &Dir{root: root, prefix: folder, owner: ownerToKeep(root)}
	setting := repo.Settings.Get("core.sharedrepository")
	if shared, isBool := git.ParseBool(setting); shared || !isBool && setting != "umask" {
		if info, err := os.Stat(repo.ObjectDir); err == nil {
			dir.shared = info.Mode() & (fs.ModePerm | fs.ModeSetgid)
		}
	}
	return dir, nil
}

// OpenWorkTree returns the top of repo's work tree.
func OpenWorkTree(repo *git.Repository) (*Dir, error) {
	return OpenFolder(repo.WorkTree)
}

// OpenFolder returns any directory.
func OpenFolder(path string) (*Dir, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, owner: ownerToKeep(root)}, nil
}

// Close releases the directory.
func (d *Dir) Close() error { return d.root.Close() }

func (d *Dir) name(file string) string { return filepath.Join(d.prefix, filepath.FromSlash(file)) }

// Path returns a file's absolute path, for messages and for other programs.
func (d *Dir) Path(file string) string { return filepath.Join(d.root.Name(), d.name(file)) }

// Open opens a file for reading.
func (d *Dir) Open(file string) (*os.File, error) { return d.root.Open(d.name(file)) }

// Read returns a file's content.
func (d *Dir) Read(file string) ([]byte, error) { return d.root.ReadFile(d.name(file)) }

// Stat describes a file, following links that stay inside.
func (d *Dir) Stat(file string) (fs.FileInfo, error) { return d.root.Stat(d.name(file)) }

// Lstat describes a file or a link.
func (d *Dir) Lstat(file string) (fs.FileInfo, error) { return d.root.Lstat(d.name(file)) }

// Exists reports whether a file can be reached.
func (d *Dir) Exists(file string) bool {
	_, err := d.Stat(file)
	return err == nil
}

// List returns the names in a subdirectory, in order. A missing one is empty.
func (d *Dir) List(dir string) []string {
	entries, _ := fs.ReadDir(d.root.FS(), filepath.ToSlash(d.name(dir)))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Remove removes a file or a whole subdirectory. A missing one is no error.
func (d *Dir) Remove(file string) error { return d.root.RemoveAll(d.name(file)) }

// RemoveIfEmpty removes a subdirectory that holds nothing, and reports whether it did.
func (d *Dir) RemoveIfEmpty(dir string) bool { return d.root.Remove(d.name(dir)) == nil }

// Rename moves a file.
func (d *Dir) Rename(from, to string) error { return d.root.Rename(d.name(from), d.name(to)) }

// Create opens a file with os.O_CREATE and the given flags.
func (d *Dir) Create(file string, flags int) (*os.File, error) {
	f, err := d.root.OpenFile(d.name(file), flags|os.O_CREATE, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		err = d.mkdirAll(filepath.Dir(d.name(file)))
		if err == nil {
			f, err = d.root.OpenFile(d.name(file), flags|os.O_CREATE, 0o666)
		}
	}
	if err == nil && d.shared != 0 {
		_ = f.Chmod(d.shared & 0o666) // fails on a teammate's file, which is shared already
	}
	if err == nil && d.owner != nil {
		_ = f.Chown(d.owner.user, d.owner.group) // a mount may have no owners
	}
	return f, err
}

// Mkdir makes a subdirectory and its parents.
func (d *Dir) Mkdir(dir string) error { return d.mkdirAll(d.name(dir)) }

func (d *Dir) mkdirAll(name string) error {
	var made []string
	for dir := name; dir != "."; dir = filepath.Dir(dir) {
		if _, err := d.root.Lstat(dir); err != nil {
			made = append(made, dir)
		}
	}
	if err := d.root.MkdirAll(name, 0o777); err != nil {
		return err
	}
	for _, dir := range made {
		if d.shared != 0 {
			_ = d.root.Chmod(dir, d.shared)
		}
		if d.owner != nil {
			_ = d.root.Lchown(dir, d.owner.user, d.owner.group)
		}
	}
	return nil
}

// IsReadOnly reports whether err says that we may not write.
func IsReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}
