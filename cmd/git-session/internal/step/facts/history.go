package facts

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/rewrite"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

const recentCommits = 5

// addHistory adds what the commits say. A commit that this clone lacks, as in a
// shallow one, only leaves its fact out.
func addHistory(ctx context.Context, w *workspace.Workspace, f *packet.Facts) (err error) {
	if f.Recent, err = w.History().Recent(ctx, w.Position.Head, recentCommits); err != nil {
		return err
	}
	if f.Drift, err = Drift(ctx, w, f.State); err != nil {
		return err
	}
	if f.Kept, err = stillKept(ctx, w, f.State); err != nil {
		return err
	}
	f.Committed, err = CommittedHandoff(ctx, w, f.State)
	return err
}

// Drift returns what was committed since the latest handoff, or since the task began.
func Drift(ctx context.Context, w *workspace.Workspace, state *task.State) (d packet.Drift, err error) {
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
	isGenerated := w.Generated(ctx)
	for i := range d.Commits {
		d.Commits[i].Edits = slices.DeleteFunc(d.Commits[i].Edits, func(e task.Edit) bool { return isGenerated(e.Path) })
	}
	d.Count = len(d.Commits)
	if d.Count >= history.MaxListed {
		d.Count, err = w.History().Count(ctx, d.Since, w.Position.Head)
	}
	return d, err
}

// findHandoff looks for the latest handoff's commit, or its successor, in HEAD.
func findHandoff(ctx context.Context, w *workspace.Workspace, state *task.State) (packet.Drift, error) {
	commit := state.HandoffCommit()
	if inHead, err := w.History().Contains(ctx, w.Position.Head, commit); inHead || commit == "" || err != nil {
		return packet.Drift{Since: commit}, err
	}
	if successor, err := rewrite.Successor(ctx, w, state); successor != "" || err != nil {
		return packet.Drift{Since: successor}, err
	}
	return packet.Drift{NotInHead: true}, nil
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
