package journal

import (
	"context"
	"fmt"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// carryRefs holds carried work on a remote, one ref for each snapshot. In the
// notes it would stay in every clone's history for good; a ref can be deleted.
const carryRefs = "refs/session/carry/"

// Carry pushes a snapshot, and returns the id of the commit that holds it. That
// commit has no parent, so it publishes nothing else.
func (j *Journal) Carry(ctx context.Context, remote Remote, snapshot []byte) (string, error) {
	tree, err := j.store.Load(ctx, "")
	if err != nil {
		return "", err
	}
	if err := tree.Set(ctx, j.store.Format().BlobID(snapshot), snapshot); err != nil {
		return "", err
	}
	commit, err := tree.Commit(ctx, gitnotes.Commit{Author: j.Signature(), Message: "Carry uncommitted work"})
	if err != nil {
		return "", err
	}
	return string(commit), j.push(ctx, remote, string(commit)+":"+carryRefs+string(commit))
}

// Carried fetches the snapshot that Carry pushed.
func (j *Journal) Carried(ctx context.Context, remote Remote, commit string) ([]byte, error) {
	if !git.IsObjectID(commit) {
		return nil, fmt.Errorf("%q names no snapshot", commit)
	}
	if err := j.fetchCommand(remote, carryRefs+commit).Run(ctx); err != nil {
		return nil, remote.unreachable(err)
	}
	tree, err := j.store.Load(ctx, gitnotes.ID(commit))
	if err != nil {
		return nil, err
	}
	notes, err := tree.List(ctx)
	if err != nil || len(notes) != 1 {
		return nil, fmt.Errorf("commit %s holds no snapshot", commit)
	}
	return tree.Read(ctx, notes[0].Target)
}

// DropCarried deletes a snapshot from the remote.
func (j *Journal) DropCarried(ctx context.Context, remote Remote, commit string) error {
	if !git.IsObjectID(commit) {
		return nil
	}
	return j.push(ctx, remote, ":"+carryRefs+commit)
}
