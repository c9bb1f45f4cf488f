package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// OldestVersion is the oldest git that this package works with.
const OldestVersion = "2.31"

// ErrTooOld reports a git older than [OldestVersion].
var ErrTooOld = errors.New("git " + OldestVersion + " or newer is needed")

// A Repository is what git found from one directory. Its paths are absolute,
// and its Runner runs at the top of the work tree.
type Repository struct {
	Runner
	WorkTree     string // empty in a bare repository
	GitDir       string // this worktree's own git directory
	CommonDir    string // the git directory that all worktrees share
	ObjectDir    string
	IndexFile    string
	Prefix       string // the starting directory below WorkTree: "" or "sub/dir/"
	ObjectFormat string // "sha1" or "sha256"
	Settings     Config // as of Open
}

// Open finds the repository that holds the runner's directory. Outside any, it
// returns git's [*Error].
func (r Runner) Open(ctx context.Context) (*Repository, error) {
	var settings Config
	var reading errgroup.Group
	reading.Go(func() (err error) {
		settings, err = r.Config(ctx)
		return err
	})
	repo, err := r.discover(ctx)
	if configErr := reading.Wait(); err == nil {
		err = configErr
	}
	if err != nil {
		return nil, err
	}
	repo.Settings = settings
	repo.hooks = settings.Subsections("hook")
	return repo, nil
}

func (r Runner) discover(ctx context.Context) (*Repository, error) {
	const absolute = "--path-format=absolute"
	out, err := r.Command("rev-parse", absolute, "--git-dir", "--git-common-dir", "--git-path", "objects",
		"--git-path", "index", "--show-object-format", "--show-prefix", "--show-toplevel").Text(ctx)
	lines := strings.Split(out, "\n")
	switch {
	case lines[0] == absolute: // rev-parse echoes options that it does not know
		return nil, ErrTooOld
	case err != nil && len(lines) == 6: // only --show-toplevel failed
		lines = append(lines, "")
	case err != nil:
		return nil, err
	case len(lines) != 7:
		return nil, fmt.Errorf("the path of the repository holds a line break: %q", out)
	}
	repo := &Repository{
		GitDir:       filepath.FromSlash(lines[0]),
		CommonDir:    filepath.FromSlash(lines[1]),
		ObjectDir:    filepath.FromSlash(lines[2]),
		IndexFile:    filepath.FromSlash(lines[3]),
		ObjectFormat: lines[4],
		Prefix:       lines[5],
		WorkTree:     filepath.FromSlash(lines[6]),
		Runner:       r,
	}
	if repo.WorkTree != "" {
		repo.Dir = repo.WorkTree
		if os.Getenv("GIT_DIR")+os.Getenv("GIT_WORK_TREE") != "" {
			// They may be relative to the directory that we are leaving.
			repo.Env = append([]string{"GIT_DIR=" + repo.GitDir, "GIT_WORK_TREE=" + repo.WorkTree}, r.Env...)
		}
	}
	return repo, nil
}

// Elsewhere returns a runner for another repository, such as a submodule,
// without the variables that tie git to this one.
func Elsewhere(dir string) Runner {
	return Runner{Dir: dir, Env: []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	}}
}
