package workspace

import (
	"context"
	"errors"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// BeginSurvey starts git status, the slowest part of most commands, so that it
// runs beside the rest. The next scan uses it.
func (w *Workspace) BeginSurvey(ctx context.Context) {
	if w.survey == nil {
		w.survey = w.Tree.Survey(ctx, worktree.BeginStatus(ctx, w.Repo.Runner))
	}
}

func (w *Workspace) takeSurvey(ctx context.Context) *worktree.Survey {
	w.BeginSurvey(ctx)
	survey := w.survey
	w.survey = nil
	return survey
}

// Scan looks at the work tree. It runs filters, so never call it under the lock.
func (w *Workspace) Scan(ctx context.Context) (*worktree.Scan, error) {
	defer w.Env.Doing("reading the changed files")()
	return w.takeSurvey(ctx).Read(ctx, w.Generated(ctx))
}

// ScanUnread is Scan for a caller that compares no content.
func (w *Workspace) ScanUnread(ctx context.Context) (*worktree.Scan, error) {
	return w.takeSurvey(ctx).Unread(w.Generated(ctx))
}

// CodeAt returns a commit's files, if any record of the task depends on them. A
// commit that this clone lacks has none.
func (w *Workspace) CodeAt(ctx context.Context, state *task.State, commit string) (*worktree.Content, error) {
	if !state.IsBoundToCode() {
		commit = ""
	}
	return w.Tree.CommitContent(ctx, commit, w.Generated(ctx))
}

// Generated returns a test for the files that we write. With one handoff file for
// each task, a name alone could take in the user's own documents, so there the file
// must hold our block.
func (w *Workspace) Generated(ctx context.Context) (contains func(path string) bool) {
	name, _ := w.Task(ctx) // without it, its file is known by its block like the others
	return generated(ctx, w, name)
}

func generated(ctx context.Context, w *Workspace, taskName string) (contains func(path string) bool) {
	settings := w.Settings(ctx)
	prefix, suffix, perTask := strings.Cut(settings.HandoffFile, config.TaskPlaceholder)
	known := map[string]bool{}
	if perTask {
		known[settings.HandoffPath(taskName)] = true
	}
	return func(path string) bool {
		if path == settings.HandoffFile || path == settings.HistoryFile {
			return true
		}
		if !perTask || !strings.HasPrefix(path, prefix) || !strings.HasSuffix(path, suffix) {
			return false
		}
		if _, seen := known[path]; !seen {
			content, _ := w.Files.ReadStart(path, MaxFile)
			known[path] = handoff.Parse(string(content)).Block != nil
		}
		return known[path]
	}
}

// EditsSince returns the files that changed after a moment, which is given by its commit
// and the files that were dirty then. Known is false if there is no telling, as when that
// commit is not in this clone.
func (w *Workspace) EditsSince(ctx context.Context, code *worktree.Scan, commit string, dirty []record.File) (edits []task.Edit, known bool, err error) {
	committed, err := w.History().Changes(ctx, commit, w.Position.Head)
	if errors.Is(err, history.ErrUnknownCommit) || len(dirty) >= record.MaxFiles {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	return code.EditsSince(dirty, committed), true, nil
}
