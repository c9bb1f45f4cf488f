// Package workspace is an open worktree: which task it is on, who is acting, what
// its files hold, and the one way to write records. Use cases and steps are
// functions of it.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// Env is the world that a command works in.
type Env struct {
	Dir   string // where the user is; empty for the current directory
	Task  string // overrides the branch's task
	Agent string // the coding agent that is acting, if any
	// Conversation is the id of the agent's conversation, where its client tells.
	Conversation string
	// ScansFirst says that the work tree will be looked at before anything changes it. Git
	// status then starts before the repository is even found.
	ScansFirst bool
	// IsHook says that no user asked for what is being done.
	IsHook  bool
	Machine string
	Now     func() time.Time
	// Stdin is read for a file named "-".
	Stdin io.Reader
	// Progress receives the output of checks and hooks.
	Progress io.Writer
	// Warn reports trouble that stops nothing, and Hint what might be done next.
	Warn, Hint func(message string)
	// Doing announces work that may take long, until done is called.
	Doing func(what string) (done func())
	// Terminal is nil where nobody can be asked.
	Terminal Terminal
	// Edit opens a file with an editor's command. It may be nil.
	Edit func(ctx context.Context, editor, path string) error
}

// Tell reports a step as it happens.
func (env Env) Tell(format string, args ...any) {
	fmt.Fprintln(env.Progress, text.Clean(fmt.Sprintf(format, args...)))
}

// A Workspace is one command's view of a worktree. It is not safe for concurrent
// use; open one for each call.
type Workspace struct {
	Env      Env
	Repo     *git.Repository
	Tree     *worktree.Tree
	Journal  *journal.Journal
	Position task.Position
	Paths    Paths

	// Files is the work tree. CloneDir and WorktreeDir hold our own files, for the
	// whole clone and for this worktree.
	Files, CloneDir, WorktreeDir *store.Dir

	Trust     config.Trust
	Templates *Templates

	// These are worked out when first needed.
	settings      func() *config.Config
	hasBlock      map[string]bool // by path
	worktreeID    string
	named         *naming
	author        *Identity
	scanner       *secret.Scanner
	history       *worktree.History
	status        *worktree.StatusRun
	defaultBranch string
	keepsStatus   bool
}

// Open finds the repository around env.Dir.
func Open(ctx context.Context, env Env) (*Workspace, error) {
	var status worktree.PendingStatus
	if env.ScansFirst {
		status = worktree.BeginStatus(ctx, git.Runner{Dir: env.Dir})
	}
	repo, err := git.Runner{Dir: env.Dir}.Open(ctx)
	if err != nil {
		return nil, explainOpen(err)
	}
	if repo.WorkTree == "" {
		return nil, fault.Environment("no-work-tree", "%s has no work tree here", repo.GitDir).
			Hint("go to one, or make one with: git worktree add DIR")
	}
	if err := refuseNestedJujutsu(repo); err != nil {
		return nil, err
	}
	w := &Workspace{Env: env, Repo: repo, Paths: Paths{top: repo.WorkTree, prefix: repo.Prefix}}
	w.Paths.precomposes, _ = git.ParseBool(repo.Settings.Get("core.precomposeunicode"))
	if w.CloneDir, err = store.Open(repo, repo.CommonDir); err != nil {
		return nil, err
	}
	if w.WorktreeDir, err = store.Open(repo, repo.GitDir); err != nil {
		return nil, errors.Join(err, w.CloneDir.Close())
	}
	if w.Files, err = store.OpenWorkTree(repo); err != nil {
		return nil, errors.Join(err, w.CloneDir.Close(), w.WorktreeDir.Close())
	}
	if foldsCase, _ := git.ParseBool(repo.Settings.Get("core.ignorecase")); foldsCase {
		w.Paths.folding = w.Files
	}
	// How the user's own command reads paths, as under Magit, has no bearing on ours.
	repo.Env = append(repo.Env, "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
	w.Tree = worktree.New(repo, w.WorktreeDir, vault.Open(w.CloneDir, repo.ObjectFormat), w)
	w.hasBlock = make(map[string]bool)
	w.loadSettings(ctx)
	if status != nil {
		w.status = w.Tree.StatusRun(ctx, status)
	}
	w.Trust = config.NewTrust(w.CloneDir)
	w.Templates = newTemplates(w.Files, w.Trust, env.Warn)
	w.Journal = journal.Open(repo, w.CloneDir, journal.Options{
		Signature: func() gitnotes.Signature { return w.Identity().signature(env.Now()) },
		View:      w.Templates.Note,
		Warn:      env.Warn,
		Doing:     env.Doing,
	})
	if err := w.Reposition(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// refuseNestedJujutsu stops in a workspace that git takes for a folder of the repository around it.
func refuseNestedJujutsu(repo *git.Repository) error {
	for folder := path.Clean(repo.Prefix); folder != "."; folder = path.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(repo.WorkTree, folder, ".jj", "repo")); err == nil {
			return fault.Environment("no-work-tree", "%s is a Jujutsu workspace with no git work tree of its own, so the files of %s would be checked and recorded instead",
				folder, repo.WorkTree).Hint("cd %s", text.Quote(repo.WorkTree))
		}
	}
	return nil
}

func explainOpen(err error) error {
	if errors.Is(err, git.ErrTooOld) {
		return fault.Environment("git-too-old", "%w", err).Hint("upgrade git; git version shows the one in use")
	}
	if failed, ok := errors.AsType[*git.Error](err); ok {
		hint := "go to a repository, or make one with: git init"
		if _, advice, more := strings.Cut(failed.Stderr, "\n"); more && strings.Contains(advice, "safe.directory") {
			hint = strings.TrimSpace(advice[strings.LastIndexByte(advice, '\n')+1:])
		}
		return fault.Environment("no-repository", "%s", failed.Reason()).Hint("%s", hint)
	}
	return fault.Environment("no-git", "%w", err).Hint("check that git is on PATH and that the directory exists")
}

// Close releases the workspace's files and processes.
func (w *Workspace) Close() {
	if w.status != nil {
		w.status.Wait() // leave no git behind
	}
	w.History().Close()
	// Everything was written before now, so nothing is lost if one of these fails.
	_ = errors.Join(w.Journal.Close(), w.CloneDir.Close(), w.WorktreeDir.Close(), w.Files.Close())
}

// Settings returns the settings that are in force.
func (w *Workspace) Settings() *config.Config { return w.settings() }

// Policy says what may be committed and pushed.
func (w *Workspace) Policy() config.Policy { return w.settings().Policy }

func (w *Workspace) loadSettings(ctx context.Context) {
	w.settings = sync.OnceValue(func() *config.Config { return config.Load(ctx, w.Repo, w.Files) })
}

// ReloadSettings reads git's config again, after it has changed.
func (w *Workspace) ReloadSettings(ctx context.Context) (err error) {
	w.loadSettings(ctx)
	w.Repo.Settings, err = w.Repo.Config(ctx)
	return err
}

// History answers questions about commits.
func (w *Workspace) History() *history.Reader { return w.Tree.History }

// Remotes says where the current branch is fetched from and pushed to.
func (w *Workspace) Remotes() config.Remotes {
	return config.RemotesFor(w.Repo.Settings, w.Position.Branch)
}

// Reposition reads HEAD again, after it may have moved.
func (w *Workspace) Reposition(ctx context.Context) (err error) {
	w.history = nil
	w.Tree.ForgetPlaces()
	w.Position, err = w.Tree.Position(ctx)
	return err
}
