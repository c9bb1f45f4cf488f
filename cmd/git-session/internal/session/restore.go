package session

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// restore applies the work that another worktree carried, or else this one's
// latest snapshot. It changes no file that has local changes.
func (s *Session) restore(ctx context.Context) error {
	state, err := s.state(ctx)
	if err != nil {
		return err
	}
	patch, end, err := s.findSnapshot(ctx, state)
	if err != nil {
		return err
	}
	if len(patch) == 0 {
		s.tell(nil, "nothing to restore for %s", state.Name)
		return nil
	}
	if s.tree.IsApplied(ctx, patch) {
		s.tell(nil, "the work to restore is here already")
	} else if err := s.applySnapshot(ctx, state, patch, end); err != nil {
		return err
	}
	if end != nil {
		_, err = s.writeOne(ctx, record.Record{Kind: record.KindRestore, Key: s.worktreeID(), Text: "carried work restored on " + s.env.Machine, Body: record.Body{Target: end.ID}})
	}
	return err
}

// findSnapshot returns the patch to restore, with the end that carried it if any.
func (s *Session) findSnapshot(ctx context.Context, state *task.State) (patch []byte, end *record.Record, err error) {
	for _, carried := range slices.Backward(state.Carried) {
		if !state.HoldsCarried(carried, s.worktreeID()) {
			end = carried
			break
		}
	}
	if end == nil {
		patch, err = s.tree.LatestSnapshot(snapshotOwner(state.Name))
		return patch, nil, err
	}
	err = fault.Usage("no-remote", "this clone has no remote to fetch the carried work from").Hint("git remote add origin URL")
	for _, remote := range s.remotes().NotesSources(s.repo.Settings) {
		if patch, err = s.journal.Carried(ctx, s.fetchRemote(remote), end.End.Carried); err == nil {
			return patch, end, nil
		}
	}
	return nil, nil, explainRemote(err)
}

func (s *Session) applySnapshot(ctx context.Context, state *task.State, patch []byte, end *record.Record) error {
	paths, err := s.tree.PatchPaths(ctx, patch)
	if err != nil {
		return err
	}
	code, err := s.scan(ctx)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(worktree.Paths(code.Changes), func(path string) bool { return !slices.Contains(paths, path) })
	if len(changed) > 0 {
		return fault.Refused("local-changes", "nothing was restored, since that would overwrite your changes to %s", text.List(changed)).
			Hint("git session start --stash --restore")
	}
	// A copy, in case the remote's is cleared or the user has to apply it by hand.
	saved, err := s.tree.SaveSnapshot(snapshotOwner(state.Name), worktree.SnapshotSaved, s.env.Now(), patch)
	if err != nil {
		return err
	}
	if err := s.tree.Apply(ctx, patch); err != nil {
		refusal := fault.Refused("does-not-apply", "nothing was restored, since the work does not fit this commit: %w", err)
		if end != nil && !s.commits().Contains(ctx, s.position.Head, end.Commit) {
			return refusal.Hint("git pull, then git session start --restore")
		}
		return refusal.Hint("git -C %s apply --3way %s", text.Quote(s.repo.WorkTree), text.Quote(saved))
	}
	s.tell(nil, "restored %s: %s", text.Count(len(paths), "file"), text.List(paths))
	return nil
}

// snapshot saves uncommitted work as a patch in the git directory, and returns
// the patch and the files that it cannot hold.
func (s *Session) snapshot(ctx context.Context, taskName string, work []worktree.Change) (patch []byte, left []string, err error) {
	held, left := s.tree.Snappable(work)
	if len(held) == 0 {
		return nil, left, nil
	}
	if patch, err = s.tree.Patch(ctx, s.position.Head, held); err != nil {
		return nil, nil, err
	}
	owner := snapshotOwner(taskName)
	if latest, _ := s.tree.LatestSnapshot(owner); !slices.Equal(latest, patch) {
		_, err = s.tree.SaveSnapshot(owner, worktree.SnapshotSaved, s.env.Now(), patch)
	}
	return patch, left, err
}
