package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IsWorkTreePath reports whether a slash-separated path, by its spelling, names a file that this
// system can have in the work tree, outside any git directory.
func IsWorkTreePath(file string) bool {
	return filepath.IsLocal(filepath.FromSlash(file)) && path.Clean(file) != "." && !namesGitDir(file)
}

// IsTrackable is IsWorkTreePath for a clean path on any system. Windows may still refuse it.
func IsTrackable(file string) bool {
	isLocal := !path.IsAbs(file) && !slices.Contains(strings.Split(file, "/"), "..")
	return isLocal && file == path.Clean(file) && file != "." && !namesGitDir(file)
}

func namesGitDir(file string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(file, isSeparator), isGitDirName)
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

// isGitDirName knows the spellings that Windows and macOS take for ".git".
func isGitDirName(name string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), ":")
	name = strings.Map(func(r rune) rune {
		if r >= '\u200c' && r <= '\u206f' || r == '\ufeff' {
			return -1
		}
		return r
	}, name)
	name = strings.TrimRight(name, ". ")
	return name == ".git" || name == "git~1"
}

// CheckWritable refuses a work tree path that leads through a symbolic link,
// which a cloned repository could aim at any file.
func (d *Dir) CheckWritable(file string) error {
	if !IsWorkTreePath(file) {
		return fmt.Errorf("%s is not in the work tree", file)
	}
	for name := path.Clean(file); name != "."; name = path.Dir(name) {
		if info, err := d.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link", name)
		}
	}
	return nil
}

// Resolve follows the links in a work tree path, and returns the regular file
// that it leads to. It refuses one outside the work tree or in a git directory.
func (d *Dir) Resolve(file string) (string, error) {
	if !IsWorkTreePath(file) {
		return "", fmt.Errorf("%s is not in the work tree", file)
	}
	info, err := d.Stat(file)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", file)
	}
	return d.withoutLinks(file)
}

// Target returns the path at which a file is to be written, whether it exists or not. It
// follows links that stay in the work tree, but none to a file of another kind, which a cloned
// repository could aim at a script.
func (d *Dir) Target(file string) (string, error) {
	if !IsWorkTreePath(file) {
		return "", fmt.Errorf("%s is not in the work tree", file)
	}
	if d.CheckWritable(file) == nil {
		return file, nil
	}
	existing := path.Clean(file)
	for existing != "." {
		if _, err := os.Lstat(d.Path(existing)); err == nil {
			break
		}
		existing = path.Dir(existing)
	}
	resolved, err := d.withoutLinks(existing)
	target := resolved + strings.TrimPrefix(path.Clean(file), existing)
	if err == nil && path.Ext(target) != path.Ext(file) {
		err = fmt.Errorf("%s is a symbolic link to a file of another kind", file)
	}
	return target, err
}

// AsSpelled returns a path with the case that its parts have on disk.
func (d *Dir) AsSpelled(file string) string {
	spelled := "."
	for part := range strings.SplitSeq(file, "/") {
		names := d.List(spelled)
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, part) }); i >= 0 && !slices.Contains(names, part) {
			part = names[i]
		}
		spelled = path.Join(spelled, part)
	}
	return spelled
}

func (d *Dir) withoutLinks(file string) (string, error) {
	top, topErr := filepath.EvalSymlinks(d.Path("."))
	target, err := filepath.EvalSymlinks(d.Path(file))
	if err = errors.Join(topErr, err); err != nil {
		return "", err
	}
	target, err = filepath.Rel(top, target)
	if err != nil || !IsWorkTreePath(filepath.ToSlash(target)) {
		return "", fmt.Errorf("%s leads out of the work tree", file)
	}
	return filepath.ToSlash(target), nil
}

// ReadStart returns at most limit bytes of a work tree file that Resolve accepts.
func (d *Dir) ReadStart(file string, limit int) ([]byte, error) {
	resolved, err := d.Resolve(file)
	if err != nil {
		return nil, err
	}
	f, err := d.Open(resolved)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)))
}
