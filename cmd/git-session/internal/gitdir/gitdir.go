// Package gitdir finds a worktree and its git directories without starting git, for what cannot afford to.
package gitdir

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/store"
)

// A Place is a worktree, as found without starting git.
type Place struct{ Top, GitDir, CommonDir string }

// Find returns the zero place outside a worktree.
func Find(dir string) Place {
	for dir = RealPath(dir); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if info, err := os.Stat(gitDir); err == nil && info.IsDir() {
			gitDir = RealPath(gitDir)
			return Place{Top: dir, GitDir: gitDir, CommonDir: gitDir}
		}
		if link, err := os.ReadFile(gitDir); err == nil {
			return linkedPlace(dir, resolve(dir, strings.TrimPrefix(string(link), "gitdir:")))
		}
		_, err := os.Lstat(filepath.Join(dir, ".jj", "repo"))
		if isJujutsu := err == nil; isJujutsu || dir == filepath.Dir(dir) {
			return Place{}
		}
	}
}

// RealPath returns an absolute path with no link in it. Its last parts need not exist.
func RealPath(file string) string {
	file, _ = filepath.Abs(file) // without a working directory it is empty, and leads nowhere
	if resolved, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return cmp.Or(resolved, file)
	}
	return filepath.Join(RealPath(filepath.Dir(file)), filepath.Base(file))
}

// Outer returns the worktree that holds this one, as a project holds its submodule.
func (p Place) Outer() Place {
	if p.Top == filepath.Dir(p.Top) {
		return Place{}
	}
	return Find(filepath.Dir(p.Top))
}

// linkedPlace accepts a linked worktree or a submodule, and not wherever a file may point.
func linkedPlace(top, gitDir string) Place {
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Place{}
	}
	common, _ := os.ReadFile(filepath.Join(gitDir, "commondir")) // a submodule has none
	return Place{Top: top, GitDir: RealPath(gitDir), CommonDir: RealPath(resolve(gitDir, string(common)))}
}

func resolve(dir, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Locate returns where files really are, though not where one that is itself a link leads. Dir is where
// relative paths start.
func Locate(dir string, paths []string) []string {
	return list.Map(paths, func(path string) string {
		path = resolve(dir, path)
		return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
	})
}

// FromTop returns those of some located files that are in the work tree.
func (p Place) FromTop(files []string) (inside []string) {
	for _, file := range files {
		relative, err := filepath.Rel(p.Top, file)
		if relative = filepath.ToSlash(relative); err == nil && store.IsWorkTreePath(relative) {
			inside = append(inside, relative)
		}
	}
	return inside
}

// Worktree returns git's name for a linked worktree, and "" for the main one.
func (p Place) Worktree() string {
	if filepath.Clean(p.GitDir) == filepath.Clean(p.CommonDir) {
		return ""
	}
	return filepath.Base(p.GitDir)
}

// Modified returns when a file changed. For a deleted one, its folder knows.
func (p Place) Modified(file string) time.Time {
	for ; ; file = path.Dir(file) {
		if info, err := os.Lstat(filepath.Join(p.Top, filepath.FromSlash(file))); err == nil {
			return info.ModTime()
		} else if file == "." {
			return time.Time{}
		}
	}
}

// ReftableHead is what the file HEAD names where git keeps the refs in tables.
const ReftableHead = ".invalid"

// Branch is not known on a detached HEAD, as in a rebase, nor with reftable.
func (p Place) Branch() (name string, known bool) {
	head, _ := os.ReadFile(filepath.Join(p.GitDir, "HEAD"))
	name, known = strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	return name, known && name != ReftableHead
}
