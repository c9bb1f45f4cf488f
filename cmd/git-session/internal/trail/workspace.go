package trail

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/workspace"
)

// Open returns the store of a workspace's clone, with what an earlier release kept. With
// session.trail off it is empty: whatever was there is deleted, and isOn is false.
func Open(ctx context.Context, w *workspace.Workspace) (s Store, isOn bool) {
	settings := w.Settings().Hooks
	s = Store{Dir: w.CloneDir, Now: w.Env.Now(), Lifetime: settings.TrailLifetime(), Machine: Machine(w.Env.Machine)}
	// None of this can be done in a read-only git directory, and the next writer does it.
	for gitDir := range store.GitDirs(w.Repo) {
		if _, err := os.Stat(store.PathIn(gitDir, releasedDir)); err == nil {
			_ = s.takeOver(ctx, w, gitDir)
		}
	}
	if !settings.Trail {
		_ = s.Erase()
	}
	return s, settings.Trail
}

func (s Store) takeOver(ctx context.Context, w *workspace.Workspace, gitDir string) error {
	dir, err := store.Open(w.Repo, gitDir)
	if err != nil {
		return err
	}
	defer dir.Close()
	if !w.Settings().Trail {
		return EraseReleased(dir)
	}
	return s.CarryOver(ctx, dir, gitdir.Place{GitDir: gitDir, CommonDir: w.Repo.CommonDir}.Worktree())
}

// IsEmpty reports whether no conversation was ever kept.
func (s Store) IsEmpty() bool { return !s.Dir.Exists(logsDir) }

// ReaderAt returns someone in the workspace's worktree whose task is on a branch. They know the
// branch by its present name, and by those earlier ones that no branch has now.
func ReaderAt(ctx context.Context, w *workspace.Workspace, branch string) conversation.Reader {
	r := conversation.Reader{Worktree: WorktreeOf(w), Own: SafeID(w.Env.Conversation)}
	if branch == "" {
		return r
	}
	r.Branches = []string{branch}
	for _, name := range w.History().EarlierNames(ctx, branch) {
		if tip, err := w.Repo.Ref(ctx, "refs/heads/"+name); tip == "" && err == nil {
			r.Branches = append(r.Branches, name)
		}
	}
	return r
}

// OnBranch returns the conversations that belong to a branch, the newest first.
func OnBranch(ctx context.Context, w *workspace.Workspace, branch string) (Store, []*conversation.Candidate) {
	s, isOn := Open(ctx, w)
	if !isOn || s.IsEmpty() {
		return s, nil
	}
	r := ReaderAt(ctx, w, branch)
	return s, conversation.Select(s.On(ctx, r), r).All
}

// isAnothersTurn reports whether a conversation is in mid-turn, and is not the one that is acting.
// Nobody else speaks for such a one.
func isAnothersTurn(env workspace.Env, c *conversation.Candidate) bool {
	isOwn := env.Agent != "" && cmp.Or(SafeID(env.Conversation), c.ID) == c.ID
	return c.Activity == conversation.Working && !isOwn
}

// Cover notes that a handoff has told of the work of this branch's conversations.
func Cover(ctx context.Context, w *workspace.Workspace) {
	s, conversations := OnBranch(ctx, w, w.Position.Branch)
	for _, c := range conversations {
		if c.IsCovered || isAnothersTurn(w.Env, c) {
			continue
		}
		covering := conversation.Event{At: s.Now, Kind: conversation.Handoff, ID: c.ID, Agent: c.Agent}
		if err := s.Append(ctx, covering); err != nil {
			w.Env.Warn("the handoff could not be noted in the agents' trail: " + err.Error())
			return
		}
	}
}

// Close deletes the conversations of a task that was on a branch from a time on. One that has also
// worked on another branch stays.
func Close(ctx context.Context, w *workspace.Workspace, branch string, began time.Time) {
	s, conversations := OnBranch(ctx, w, branch)
	r := ReaderAt(ctx, w, branch)
	var ids []string
	for _, c := range conversations {
		hasOtherWork := slices.ContainsFunc(c.Edits, func(e conversation.EditedFile) bool { return !r.IsAt(e.Place) })
		if !hasOtherWork && !c.At.Before(began) && !isAnothersTurn(w.Env, c) {
			ids = append(ids, c.ID)
		}
	}
	if err := s.Forget(ctx, ids...); err != nil {
		w.Env.Warn("the task's conversations could not be deleted: " + err.Error())
	}
}

// Redact forgets the conversations that hold one of the texts, and counts them. Every one holds
// the empty text.
func Redact(ctx context.Context, w *workspace.Workspace, texts []string) (count int, err error) {
	s, _ := Open(ctx, w)
	var ids []string
	for _, c := range s.All(ctx) {
		if Holds(s.Events(c.ID), texts) {
			ids = append(ids, c.ID)
		}
	}
	return len(ids), s.Forget(ctx, ids...)
}

// WorktreePath returns the top of the worktree that git has under a name, or "" if that is gone.
func WorktreePath(w *workspace.Workspace, name string) string {
	gitDir := filepath.Clean(w.Repo.CommonDir)
	if name == WorktreeOf(w) {
		return w.Repo.WorkTree
	}
	if name != "" {
		folder := filepath.Join(gitDir, "worktrees", name)
		link, _ := os.ReadFile(filepath.Join(folder, "gitdir"))
		if gitDir = filepath.Clean(strings.TrimSpace(string(link))); !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(folder, gitDir)
		}
	}
	if filepath.Base(gitDir) != ".git" {
		return ""
	}
	return filepath.Dir(gitDir)
}

// WorktreeOf returns git's name for a workspace's worktree.
func WorktreeOf(w *workspace.Workspace) string {
	return gitdir.Place{GitDir: w.Repo.GitDir, CommonDir: w.Repo.CommonDir}.Worktree()
}
