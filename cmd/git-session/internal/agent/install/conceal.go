package install

import (
	"context"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/gitinfo"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// Conceal has info/exclude hide the files that set-up created: all of them in a private clone, and
// else only a user's personal ones. It names those that git shows against the user's expectation.
func Conceal(ctx context.Context, w *workspace.Workspace) ([]report.Line, error) {
	isPrivate := w.Policy().IsPrivate()
	excluded := gitinfo.ExcludedAgentFiles(w.Repo)
	var patterns, exposed []string
	for dir := range store.WorktreeDirs(w.Repo) {
		for _, file := range loadOriginals(dir).made() {
			pattern := gitinfo.Pattern(file)
			if isPrivate || isPersonal(file) {
				patterns = append(patterns, pattern)
				continue
			}
			wasHidden, err := excluded.Has(pattern)
			if err != nil {
				return nil, err
			}
			if wasHidden {
				exposed = append(exposed, file)
			}
		}
	}
	if err := excluded.Set(record.Distinct(patterns)...); err != nil {
		return nil, err
	}
	if isPrivate {
		return stillShown(ctx, w)
	}
	if len(exposed) == 0 {
		return nil, nil
	}
	return []report.Line{report.Skip(agentStep, "the agents' set-up is no longer hidden, and is yours to commit: %s", text.List(record.Distinct(exposed))).
		Hint("to take it out instead: git session init --remove --agent NAME")}, nil
}

// isPersonal reports whether a client keeps a file for one user, and not for the project.
func isPersonal(file string) bool { return strings.Contains(path.Base(file), ".local.") }

func stillShown(ctx context.Context, w *workspace.Workspace) ([]report.Line, error) {
	code, err := w.ScanUnread(ctx)
	if err != nil {
		return nil, err
	}
	edited := loadOriginals(w.WorktreeDir)
	shown := slices.DeleteFunc(worktree.Paths(code.Changes), func(file string) bool { return edited[file].Became == "" })
	if len(shown) == 0 {
		return nil, nil
	}
	return []report.Line{report.Warn(agentStep, "an earlier set-up shows in git status, and would be committed: %s", text.List(shown)).
		Hint("git session init --remove --agent NAME, then git session init --agent NAME")}, nil
}
