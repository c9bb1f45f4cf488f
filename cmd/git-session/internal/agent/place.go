package agent

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
)

// A place is a worktree, as found without starting git.
type place struct{ top, gitDir, commonDir string }

// findPlace returns the zero place outside a worktree.
func findPlace(dir string) place {
	for dir = realPath(dir); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if info, err := os.Stat(gitDir); err == nil && info.IsDir() {
			gitDir = realPath(gitDir)
			return place{top: dir, gitDir: gitDir, commonDir: gitDir}
		}
		if link, err := os.ReadFile(gitDir); err == nil {
			return linkedPlace(dir, resolve(dir, strings.TrimPrefix(string(link), "gitdir:")))
		}
		_, err := os.Lstat(filepath.Join(dir, ".jj", "repo"))
		if isJujutsu := err == nil; isJujutsu || dir == filepath.Dir(dir) {
			return place{}
		}
	}
}

// realPath returns an absolute path with no link in it. Its last parts need not exist.
func realPath(file string) string {
	file, _ = filepath.Abs(file) // without a working directory it is empty, and leads nowhere
	if resolved, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return cmp.Or(resolved, file)
	}
	return filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
}

// outer returns the worktree that holds this one, as a project holds its submodule.
func (p place) outer() place {
	if p.top == filepath.Dir(p.top) {
		return place{}
	}
	return findPlace(filepath.Dir(p.top))
}

// linkedPlace accepts a linked worktree or a submodule, and not wherever a file may point.
func linkedPlace(top, gitDir string) place {
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return place{}
	}
	common, _ := os.ReadFile(filepath.Join(gitDir, "commondir")) // a submodule has none
	return place{top: top, gitDir: realPath(gitDir), commonDir: realPath(resolve(gitDir, string(common)))}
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

// locate returns where files really are, though not where one that is itself a link leads. Dir is where
// relative paths start.
func locate(dir string, paths []string) []string {
	return list.Map(paths, func(path string) string {
		path = resolve(dir, path)
		return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	})
}

// fromTop returns those of some located files that are in the work tree.
func (p place) fromTop(files []string) (inside []string) {
	for _, file := range files {
		relative, err := filepath.Rel(p.top, file)
		if relative = filepath.ToSlash(relative); err == nil && store.IsWorkTreePath(relative) {
			inside = append(inside, relative)
		}
	}
	return inside
}

func (p place) worktree() string { return trail.WorktreeName(p.gitDir, p.commonDir) }

// here returns the place of what happens now. Known is the branch that was last seen there.
func (p place) here(known string) conversation.Place {
	branch, isKnown := p.branch()
	switch {
	case isKnown:
	case branch == reftableHead:
		branch = cmp.Or(known, conversation.AnyBranch)
	default:
		branch = known
	}
	return conversation.Place{Worktree: p.worktree(), Branch: branch}
}

// lastCommit returns the event for the commit that HEAD's reflog has last, if that was written since a time.
// It has the branch that the commit was made on, even if the same command line went on to another.
func (p place) lastCommit(now conversation.Place, since time.Time) (commit conversation.Event, found bool) {
	commit = conversation.Event{Kind: conversation.Commit, Place: now}
	reflog := filepath.Join(p.gitDir, "logs", "HEAD")
	info, err := os.Stat(reflog)
	if err != nil { // git keeps none, or keeps it in tables
		return commit, true
	}
	if info.ModTime().Before(since) {
		return commit, false
	}
	for line := range client.LastLines(reflog) {
		ids, message, _ := strings.Cut(string(line), "\t")
		action, subject, _ := strings.Cut(message, ": ")
		if move, isMove := strings.CutPrefix(subject, "moving from "); isMove && action == "checkout" {
			commit.Branch, _, _ = strings.Cut(move, " ")
		}
		if fields := strings.Fields(ids); len(fields) > 1 && strings.HasPrefix(action, "commit") {
			commit.Commit = fields[1]
			commit.Text = subject
			return commit, true
		}
	}
	return commit, false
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
