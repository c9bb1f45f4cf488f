package worktree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-session/gitnotes/git"
)

// A scratch is a temporary index.
type scratch struct {
	runner git.Runner
	dir    string
}

func (t *Tree) newScratch() (*scratch, error) {
	var dir string
	err := fs.ErrNotExist
	if t.dir != nil && t.dir.Mkdir(scratchDir) == nil {
		t.removeOldScratch()
		dir, err = os.MkdirTemp(t.dir.Path(scratchDir), "")
	}
	if err != nil { // the git directory is read-only, or is a submodule's
		if dir, err = os.MkdirTemp("", "git-session"); err != nil {
			return nil, err
		}
	}
	runner := t.repo.Runner
	runner.Env = append(slices.Clip(runner.Env), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	return &scratch{runner, dir}, nil
}

const scratchDir = "tmp"

// removeOldScratch clears what killed processes left.
func (t *Tree) removeOldScratch() {
	for _, name := range t.dir.List(scratchDir) {
		if info, err := t.dir.Stat(scratchDir + "/" + name); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = t.dir.Remove(scratchDir + "/" + name)
		}
	}
}

func (s *scratch) command(args ...string) *git.Command {
	return s.runner.Command(args...).WithoutHooks().WithConfig("core.splitIndex=false", "core.sparseCheckout=false",
		"core.fsmonitor=", "core.untrackedCache=false", "core.ignoreStat=false", "core.safecrlf=false", "index.sparse=false")
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

// keepObjects makes the scratch's commands store new objects in it, and not in
// the repository.
func (s *scratch) keepObjects(repo *git.Repository) error {
	objects := filepath.Join(s.dir, "objects")
	s.runner.Env = append(s.runner.Env, "GIT_OBJECT_DIRECTORY="+objects)
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(filepath.ToSlash(repo.ObjectDir)+"\n"), 0o600)
}

// TryMerge implements [history.Merger], and leaves no object behind.
func (t *Tree) TryMerge(ctx context.Context, ours, theirs string) (string, error) {
	scratch, err := t.newScratch()
	if err != nil {
		return "", err
	}
	defer scratch.remove()
	if err := scratch.keepObjects(t.repo); err != nil {
		return "", err
	}
	out, err := scratch.command("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs).Text(ctx)
	if git.Exited(err, 1) { // there are conflicts
		err = nil
	}
	return out, err
}
