// Package session holds the use cases, one to a file.
//
// Each has one request struct. Its tags give the command line its flags, and
// batch, MCP and the schemas their fields, so those cannot disagree.
package session

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
	"git-session/templates"
)

// Env is the world that a session works in.
type Env struct {
	Dir     string // where the user is; empty for the current directory
	Task    string // overrides the branch's task
	Agent   string // the coding agent that is acting, if any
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

// A Terminal asks the user.
type Terminal interface {
	// Confirm asks a question whose answer is no unless the user says yes.
	Confirm(ctx context.Context, question string) (bool, error)
	// Choose returns one of the choices, or "" if the user picks none.
	Choose(ctx context.Context, question string, choices ...string) (string, error)
}

// A Session is one command's view of a worktree. It is not safe for concurrent
// use; open one for each call.
type Session struct {
	env  Env
	repo *git.Repository
	// clone and own hold our files for the whole clone and for this worktree.
	clone, own, files *local.Dir
	tree              *worktree.Tree
	journal           *journal.Journal
	trust             config.Trust
	position          worktree.Position

	// fetched is the state of the notes after this command's fetch, if it made one.
	fetched string

	// These are worked out when first needed.
	settings  *config.Config
	named     *naming
	author    *identity
	scanner   *secret.Scanner
	history   *worktree.History
	survey    func() (*worktree.Survey, error)
	templates map[string]*templates.Template
}

// Open finds the repository around env.Dir.
func Open(ctx context.Context, env Env) (*Session, error) {
	repo, err := git.Runner{Dir: env.Dir}.Open(ctx)
	if err != nil {
		return nil, explainOpen(err)
	}
	if repo.WorkTree == "" {
		return nil, fault.Environment("no-work-tree", "%s has no work tree here", repo.GitDir).Hint("go to one, or make one with: git worktree add DIR")
	}
	s := &Session{env: env, repo: repo, templates: make(map[string]*templates.Template)}
	if s.clone, err = local.Open(repo, repo.CommonDir); err != nil {
		return nil, err
	}
	if s.own, err = local.Open(repo, repo.GitDir); err != nil {
		return nil, errors.Join(err, s.clone.Close())
	}
	if s.files, err = local.OpenWorkTree(repo); err != nil {
		return nil, errors.Join(err, s.clone.Close(), s.own.Close())
	}
	s.tree, s.trust = worktree.New(repo, s.own), config.NewTrust(s.clone)
	s.journal = journal.Open(repo, s.clone, journal.Options{Signature: s.signature, View: s.view, Warn: env.Warn, Doing: env.Doing})
	if s.position, err = s.tree.Position(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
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

// Close releases the session's files and processes.
func (s *Session) Close() {
	if s.survey != nil {
		_, _ = s.survey() // leave no git behind
	}
	if s.history != nil {
		s.history.Save()
	}
	// Everything was written before now, so nothing is lost if one of these fails.
	_ = errors.Join(s.journal.Close(), s.clone.Close(), s.own.Close(), s.files.Close())
}

// Repository returns the repository that the session works on.
func (s *Session) Repository() *git.Repository { return s.repo }

// Settings returns the settings that are in force.
func (s *Session) Settings(ctx context.Context) *config.Config {
	if s.settings == nil {
		s.settings = config.Load(ctx, s.repo, s.files)
	}
	return s.settings
}

func (s *Session) commits() *worktree.History {
	if s.history == nil {
		s.history = s.tree.History()
	}
	return s.history
}

func (s *Session) remotes() config.Remotes {
	return config.RemotesFor(s.repo.Settings, s.position.Branch)
}

// state folds the current task.
func (s *Session) state(ctx context.Context) (*task.State, error) {
	name, err := s.Task(ctx)
	if err != nil {
		return nil, err
	}
	return s.stateOf(ctx, name)
}

func (s *Session) stateOf(ctx context.Context, name string) (*task.State, error) {
	records, err := s.journal.Read(ctx, journal.Task(name))
	return task.Fold(name, records), err
}

// reposition reads HEAD again, after we have moved it.
func (s *Session) reposition(ctx context.Context) (err error) {
	s.position, err = s.tree.Position(ctx)
	return err
}
