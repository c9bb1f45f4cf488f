package resume

import (
	"context"
	"errors"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/remote"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// restore applies the work that another worktree carried, or else this one's
// latest snapshot. It changes no file that has local changes.
func restore(ctx context.Context, w *workspace.Workspace) error {
	state, err := w.State(ctx)
	if err != nil {
		return err
	}
	patch, end, err := findSnapshot(ctx, w, state)
	if err != nil {
		return err
	}
	if len(patch) == 0 {
		w.Env.Tell("nothing to restore for %s", state.Name)
		return nil
	}
	if w.Tree.IsApplied(ctx, patch) {
		w.Env.Tell("the work to restore is here already")
	} else if err := applySnapshot(ctx, w, state, patch, end); err != nil {
		return err
	}
	if end != nil {
		_, err = w.WriteOne(ctx, record.Record{
			Kind: record.KindRestore,
			Key:  w.WorktreeID(),
			Text: "carried work restored on " + w.Env.Machine,
			Body: record.Body{Target: end.ID},
		})
	}
	return err
}

// findSnapshot returns the patch to restore, with the end that carried it if any.
func findSnapshot(ctx context.Context, w *workspace.Workspace, state *task.State) (patch []byte, end *record.Record, err error) {
	for _, carried := range slices.Backward(state.Carried) {
		if !state.HoldsCarried(carried, w.WorktreeID()) {
			end = carried
			break
		}
	}
	if end == nil {
		patch, err = w.Tree.LatestSnapshot(snapshot.Owner(state.Name))
		return patch, nil, err
	}
	err = fault.Usage("no-remote", "this clone has no remote to fetch the carried work from").Hint("git remote add origin URL")
	for _, name := range w.Remotes().NotesSources(w.Repo.Settings) {
		patch, err = w.Journal.Carried(ctx, remote.ForFetch(w, name), end.End.Carried)
		if err == nil {
			return patch, end, nil
		}
	}
	return nil, nil, remote.Explain(err)
}

func applySnapshot(ctx context.Context, w *workspace.Workspace, state *task.State, patch []byte, end *record.Record) error {
	paths, err := w.Tree.PatchPaths(ctx, patch)
	if err != nil {
		return err
	}
	code, err := w.Scan(ctx)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(worktree.Paths(code.Changes), func(path string) bool { return !slices.Contains(paths, path) })
	if len(changed) > 0 {
		return fault.Refused("local-changes", "nothing was restored, since that would overwrite your changes to %s", text.List(changed)).
			Hint("git session start --stash --restore")
	}
	// A copy, in case the remote's is cleared or the user has to apply it by hand.
	saved, err := w.Tree.SaveSnapshot(snapshot.Owner(state.Name), worktree.SnapshotSaved, w.Env.Now(), patch)
	if err != nil {
		return err
	}
	if err := w.Tree.Apply(ctx, patch); err != nil {
		refusal := fault.Refused("does-not-apply", "nothing was restored, since the work does not fit this commit: %w", err)
		if end != nil {
			if hasBase, err := w.History().Contains(ctx, w.Position.Head, end.Commit); !hasBase {
				return errors.Join(refusal.Hint("git pull, then git session start --restore"), err)
			}
		}
		return refusal.Hint("git -C %s apply --3way %s", text.Quote(w.Repo.WorkTree), text.Quote(saved))
	}
	w.Env.Tell("restored %s: %s", text.Count(len(paths), "file"), text.List(paths))
	return nil
}
