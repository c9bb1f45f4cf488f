package load

import (
	"context"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/recall"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"slices"
)

// Finder returns the finder of lessons that checks them against the reader's work tree. It also
// brings the table of renames up to date for the hooks.
func Finder(ctx context.Context, w *workspace.Workspace, code *worktree.WorkTree) (*recall.Finder, error) {
	renames, err := w.History().Renames(ctx, w.Position.Head)
	if err != nil {
		return nil, err
	}
	w.History().AddUncommitted(&renames, w.HistoryOf(ctx, code).Uncommitted())
	return &recall.Finder{
		Read:    func(keys ...journal.IndexKey) ([]*record.Record, error) { return w.Journal.ReadMany(ctx, keys...) },
		Judge:   func(state *task.State) (*task.Judge, error) { return Judge(ctx, w, state, code) },
		Renames: renames,
		Files:   w.Files,
	}, nil
}

// related returns what other tasks have learnt about the files in play.
func related(ctx context.Context, w *workspace.Workspace, s *review.Situation, code *worktree.WorkTree) ([]entry.Entry, error) {
	const maxFiles, total, perFile = 30, 8, 3
	if has, err := w.Journal.HasLessons(ctx); !has || err != nil {
		return nil, err
	}
	finder, err := Finder(ctx, w, code)
	if err != nil {
		return nil, err
	}
	var toOpen []string
	for _, file := range s.FilesToOpen() {
		if !file.Guide {
			toOpen = append(toOpen, file.Path)
		}
	}
	hits, err := finder.About(list.First(record.Distinct(toOpen, s.ChangedFiles()), maxFiles)...)
	if err != nil {
		return nil, err
	}
	isShown := func(h recall.Hit) bool {
		return h.Task == s.Name || slices.ContainsFunc(s.Ancestors, func(a review.Ancestor) bool { return a.State.Name == h.Task })
	}
	entries, _, err := finder.Standing(hits, total, perFile, isShown)
	return entries, err
}
