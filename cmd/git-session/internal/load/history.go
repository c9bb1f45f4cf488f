package load

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/rewrite"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const recentCommits = 5

// addHistory adds what the commits say. A commit that this clone lacks, as in a
// shallow one, only leaves its fact out.
func (g gatherer) addHistory(ctx context.Context) (err error) {
	if g.Recent, err = g.w.History().Recent(ctx, g.w.Position.Head, recentCommits); err != nil {
		return err
	}
	if g.Drift, err = Drift(ctx, g.w, g.stored); err != nil {
		return err
	}
	for i, c := range g.Drift.Commits {
		g.Drift.Commits[i].Subject = g.w.Secrets().Mask(text.Clean(c.Subject))
	}
	g.Kept, err = stillKept(ctx, g.w, g.stored)
	return err
}

// Drift returns what was committed since the latest handoff, or since the task began.
func Drift(ctx context.Context, w *workspace.Workspace, state *task.State) (d review.Drift, err error) {
	switch {
	case len(state.Handoffs) > 0:
		d, err = findHandoff(ctx, w, state)
		if d.NotInHead || err != nil {
			return d, err
		}
	case len(state.Records) > 0:
		d.Since = state.Records[0].Commit
	default:
		return d, nil
	}
	if d.Commits, err = w.History().Between(ctx, d.Since, w.Position.Head, history.MaxListed); err != nil {
		return d, err
	}
	d.Count = len(d.Commits)
	if d.Count >= history.MaxListed {
		d.Count, err = w.History().Count(ctx, d.Since, w.Position.Head)
	}
	return d, err
}

// findHandoff looks for the latest handoff's commit, or its successor, in HEAD.
func findHandoff(ctx context.Context, w *workspace.Workspace, state *task.State) (review.Drift, error) {
	commit := state.HandoffCommit()
	if inHead, err := w.History().Contains(ctx, w.Position.Head, commit); inHead || commit == "" || err != nil {
		return review.Drift{Since: commit}, err
	}
	if successor, err := rewrite.Successor(ctx, w, state); successor != "" || err != nil {
		return review.Drift{Since: successor}, err
	}
	return review.Drift{NotInHead: true}, nil
}

// stillKept returns the ends that left a file which their author has not committed since.
func stillKept(ctx context.Context, w *workspace.Workspace, state *task.State) (kept []*record.Record, err error) {
	for _, end := range state.Kept {
		commits, err := w.History().Between(ctx, end.Commit, w.Position.Head, history.MaxListed)
		if err != nil {
			return nil, err
		}
		isLeft := func(f record.File) bool {
			return !slices.ContainsFunc(commits, func(c task.Commit) bool {
				return strings.HasPrefix(end.Author, c.Author+" <") && slices.Contains(c.Files(), f.Path)
			})
		}
		if slices.ContainsFunc(end.Dirty, isLeft) {
			kept = append(kept, end)
		}
	}
	return kept, nil
}
