package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxPackedRefs is the size above which git's binary search of packed-refs beats
// reading the file.
const maxPackedRefs = 1 << 20

// Ref returns the object id of a ref that worktrees share, given its full name,
// or "" if there is no such ref.
func (r *Repository) Ref(ctx context.Context, name string) (string, error) {
	if id, sure := r.refFromFiles(name); sure {
		return id, nil
	}
	return r.Resolve(ctx, name)
}

// Resolve returns the object id that a revision names, or "" if it names none.
func (r *Repository) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.Command("rev-parse", "--quiet", "--verify", "--end-of-options", revision).Text(ctx)
	if Exited(err, 1) {
		return "", nil
	}
	return id, err
}

// SymbolicRef returns the full name that HEAD or another symbolic ref points
// to, or "" if it is detached or absent.
func (r *Repository) SymbolicRef(ctx context.Context, name string) (string, error) {
	if r.refsAreFiles() {
		dir := r.CommonDir
		if name == "HEAD" {
			dir = r.GitDir
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) && name != "HEAD" { // symbolic refs are never packed
			return "", nil
		}
		if target, ok := strings.CutPrefix(string(data), "ref: "); ok {
			return strings.TrimSpace(target), nil
		}
	}
	target, err := r.Command("symbolic-ref", "--quiet", name).Text(ctx)
	if Exited(err, 1) {
		return "", nil
	}
	return target, err
}

func (r *Repository) refsAreFiles() bool {
	storage := r.Settings.Get("extensions.refstorage")
	return (storage == "" || storage == "files") && os.Getenv("GIT_REFERENCE_BACKEND") == ""
}

// refFromFiles saves a process in the plain cases, and leaves the rest to git.
func (r *Repository) refFromFiles(name string) (id string, sure bool) {
	if !r.refsAreFiles() || !strings.HasPrefix(name, "refs/") || !filepath.IsLocal(name) {
		return "", false
	}
	loose, err := os.ReadFile(filepath.Join(r.CommonDir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		id = strings.TrimSuffix(string(loose), "\n")
		return id, IsObjectID(id)
	}
	// Git packs a ref before it removes the loose file, so this order misses none.
	path := filepath.Join(r.CommonDir, "packed-refs")
	if info, err := os.Stat(path); err != nil || info.Size() > maxPackedRefs {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	packed, err := os.ReadFile(path)
	before, _, found := bytes.Cut(packed, []byte(" "+name+"\n"))
	if !found {
		return "", err == nil
	}
	id = string(before[bytes.LastIndexByte(before, '\n')+1:])
	return id, IsObjectID(id)
}

// IsObjectID reports whether s is a whole SHA-1 or SHA-256 object id, and so
// safe to pass to git as an argument.
func IsObjectID(s string) bool {
	if len(s) != 40 && len(s) != 64 {
		return false
	}
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}
