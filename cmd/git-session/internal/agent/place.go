package agent

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/store"
)

// A place is a worktree, as found without starting git.
type place struct{ top, gitDir, commonDir string }

// findPlace returns the zero place outside a worktree.
func findPlace(dir string) place {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if info, err := os.Stat(gitDir); err == nil && info.IsDir() {
			return place{top: dir, gitDir: gitDir, commonDir: gitDir}
		}
		if link, err := os.ReadFile(gitDir); err == nil {
			return linkedPlace(dir, resolve(dir, strings.TrimPrefix(string(link), "gitdir:")))
		}
		_, err := os.Lstat(filepath.Join(dir, ".jj", "repo"))
		if isJujutsu := err == nil; isJujutsu || dir == filepath.Dir(dir) {
			break
		}
	}
	return place{}
}

// linkedPlace accepts a linked worktree or a submodule, and not wherever a file may point.
func linkedPlace(top, gitDir string) place {
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return place{}
	}
	common, _ := os.ReadFile(filepath.Join(gitDir, "commondir")) // a submodule has none
	return place{top: top, gitDir: gitDir, commonDir: resolve(gitDir, string(common))}
}

func resolve(dir, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// reftableHead is what the file HEAD names where git keeps the refs in tables.
const reftableHead = ".invalid"

// branch is not known on a detached HEAD, as in a rebase, nor with reftable.
func (p place) branch() (name string, known bool) {
	head, _ := os.ReadFile(filepath.Join(p.gitDir, "HEAD"))
	name, known = strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	return name, known && name != reftableHead
}

// fromTop returns those of the paths that are in the work tree. Dir is where relative ones start.
func (p place) fromTop(dir string, paths []string) (inside []string) {
	for _, path := range paths {
		absolute, _ := filepath.Abs(resolve(dir, path))
		relative, err := filepath.Rel(p.top, absolute)
		if relative = filepath.ToSlash(relative); err == nil && store.IsWorkTreePath(relative) {
			inside = append(inside, relative)
		}
	}
	return inside
}

// modified returns when a file changed. For a deleted one, its folder knows.
func (p place) modified(file string) time.Time {
	for ; ; file = path.Dir(file) {
		if info, err := os.Lstat(filepath.Join(p.top, filepath.FromSlash(file))); err == nil {
			return info.ModTime()
		} else if file == "." {
			return time.Time{}
		}
	}
}
