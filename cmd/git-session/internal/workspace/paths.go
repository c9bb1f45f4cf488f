package workspace

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
)

// Paths converts between paths as the user types them, from their own directory, and
// as records hold them, from the top of the work tree.
type Paths struct {
	top, prefix string
	// folding is the work tree, if its file system takes a name in any case.
	folding *store.Dir
	// precomposes is core.precomposeUnicode, which git sets on macOS.
	precomposes bool
}

// FromTop returns a typed path as a record holds it. The top itself is ".".
func (p Paths) FromTop(typed string) (string, error) {
	typed = text.NativePath(typed)
	if p.precomposes {
		typed = text.Composed(typed)
	}
	relative := path.Join(p.prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		// Git gives the top with its links resolved.
		if dir, err := filepath.EvalSymlinks(filepath.Dir(typed)); err == nil {
			typed = filepath.Join(dir, filepath.Base(typed))
		}
		relative, _ = filepath.Rel(p.top, typed)
		relative = filepath.ToSlash(relative)
	}
	if relative != "." && !store.IsWorkTreePath(relative) {
		return "", fault.Usage("bad-path", "%s is not in the work tree", typed).Hint("name a file under %s", p.top)
	}
	return p.AsSpelled(relative), nil
}

// AsSpelled returns a path from the top in the letter case that it has on disk.
func (p Paths) AsSpelled(fromTop string) string {
	if p.folding == nil {
		return fromTop
	}
	return p.folding.AsSpelled(fromTop)
}

// ToUser spells a path from the top as the user would type it where they are.
func (p Paths) ToUser(fromTop string) string {
	if below, ok := strings.CutPrefix(fromTop, p.prefix); ok {
		return below
	}
	return strings.Repeat("../", strings.Count(p.prefix, "/")) + fromTop
}

// Absolute returns the path by which to open a file that the user named.
func (p Paths) Absolute(typed string) string {
	if typed = text.NativePath(typed); filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(p.UserDir(), typed)
}

// UserDir returns the directory that the user is in.
func (p Paths) UserDir() string { return filepath.Join(p.top, filepath.FromSlash(p.prefix)) }

// UserFolder returns that directory as a path from the top, or "" for the top itself.
func (p Paths) UserFolder() string { return strings.TrimSuffix(p.prefix, "/") }

// Open opens a file that the user named.
func (p Paths) Open(typed string) (*os.File, error) {
	file, err := os.Open(p.Absolute(typed))
	if err != nil {
		return nil, fault.Usage("unreadable", "cannot open %s: %w", typed, errors.Unwrap(err)).
			Hint("check the path, which is taken from the current directory")
	}
	return file, nil
}
