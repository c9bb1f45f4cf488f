package transcript

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// A clone says which of its worktrees a path is in, and which branch that was on.
type clone struct {
	w         *workspace.Workspace
	commonDir string
	// tops are the paths of its work trees, as git has them and with no link in them.
	tops []string
	// places and isHeld are by folder, and branches by git directory.
	places   map[string]gitdir.Place
	isHeld   map[string]bool
	branches map[string]func(time.Time) (string, bool)
}

func newClone(w *workspace.Workspace) *clone {
	c := &clone{
		w:         w,
		commonDir: gitdir.RealPath(w.Repo.CommonDir),
		places:    make(map[string]gitdir.Place),
		isHeld:    make(map[string]bool),
		branches:  make(map[string]func(time.Time) (string, bool)),
	}
	for dir := range store.GitDirs(w.Repo) {
		if top := trail.WorktreePath(w, gitdir.Place{GitDir: dir, CommonDir: w.Repo.CommonDir}.Worktree()); top != "" {
			c.tops = append(c.tops, filepath.Clean(top), gitdir.RealPath(top))
		}
	}
	c.tops = slices.Compact(slices.Sorted(slices.Values(c.tops)))
	return c
}

// placeOf returns the zero place for a folder that is not in the clone.
func (c *clone) placeOf(dir string) gitdir.Place {
	at, isKnown := c.places[dir]
	if !isKnown && filepath.IsAbs(dir) {
		if at = gitdir.Find(dir); at.CommonDir != c.commonDir {
			at = gitdir.Place{}
		}
		c.places[dir] = at
	}
	return at
}

// holds reports whether a conversation that began in a folder is the clone's. It is not if git tracks
// nothing there, as in most folders under a repository of dotfiles.
func (c *clone) holds(ctx context.Context, dir string) bool {
	at := c.placeOf(dir)
	if at.Top == "" {
		return false
	}
	below := at.FromTop([]string{gitdir.RealPath(dir)})
	if _, isKnown := c.isHeld[dir]; !isKnown {
		c.isHeld[dir] = len(below) == 0 || c.isTracked(ctx, at, below[0])
	}
	return c.isHeld[dir]
}

// isTracked is also true of a worktree inside this one that has since been removed.
func (c *clone) isTracked(ctx context.Context, at gitdir.Place, folder string) bool {
	if _, err := os.Stat(filepath.Join(at.Top, folder)); err != nil {
		return strings.Contains(folder, "worktrees/")
	}
	tracked, _ := git.Runner{Dir: at.Top}.Command("ls-files", "-z", "--", ":(literal)"+folder).Text(ctx) // in doubt, it is left out
	return tracked != ""
}

func (c *clone) branchOf(at gitdir.Place, e client.Entry) string {
	if e.Header.Branch != "" && c.placeOf(e.Header.Dir) == at {
		return e.Header.Branch
	}
	if c.branches[at.GitDir] == nil {
		now, _ := at.Branch()
		c.branches[at.GitDir] = history.BranchAt(at.GitDir, now)
	}
	if branch, known := c.branches[at.GitDir](e.At); known && !git.IsObjectID(branch) {
		return branch
	}
	return cmp.Or(e.Header.FirstBranch, conversation.AnyBranch)
}

// events gives each entry its place. An edit is filed under the worktree that holds it, if any does.
func (c *clone) events(agent string, entries []client.Entry) (events []conversation.Event) {
	for _, entry := range entries {
		e := entry.Event
		e.ID = trail.SafeID(entry.Header.ID)
		e.Agent = agent
		e.Origin = conversation.Transcribed
		at := cmp.Or(c.placeOf(entry.Header.Dir), c.placeOf(c.w.Repo.WorkTree))
		if len(e.Files) > 0 {
			files := gitdir.Locate(entry.Header.Dir, e.Files)
			at = cmp.Or(c.placeOf(filepath.Dir(files[0])), at)
			if e.Files = at.FromTop(files); len(e.Files) == 0 {
				continue
			}
		}
		e.Place = conversation.Place{Worktree: at.Worktree(), Branch: c.branchOf(at, entry)}
		if e.ID != "" && !e.At.IsZero() {
			events = append(events, e)
		}
	}
	return events
}
