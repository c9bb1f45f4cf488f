package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// carryRefs holds carried work on a remote, one ref for each snapshot. In the
// notes it would stay in every clone's history for good; a ref can be deleted.
const carryRefs = "refs/session/carry/"

// A CarriedSnapshot is a carried snapshot: a manifest, or a patch if the first release sent it.
type CarriedSnapshot struct{ Manifest, Patch []byte }

// manifestTarget is what a parcel's manifest is a note on. Each content is a note on itself.
func (j *Journal) manifestTarget() gitnotes.ID { return j.store.Format().BlobID([]byte("manifest")) }

// Carry pushes a manifest and the blobs that it names, and returns the id of the commit that
// holds them. That commit has no parent, so it publishes nothing else.
func (j *Journal) Carry(ctx context.Context, remote Remote, manifest []byte, blobs []string) (string, error) {
	tree, err := j.store.Load(ctx, "")
	if err != nil {
		return "", err
	}
	err = tree.Set(ctx, j.manifestTarget(), manifest)
	for _, blob := range blobs {
		err = cmp.Or(err, tree.Link(ctx, gitnotes.ID(blob), gitnotes.ID(blob)))
	}
	if err != nil {
		return "", err
	}
	commit, err := tree.Commit(ctx, gitnotes.Commit{Author: j.Signature(), Message: "Carry uncommitted work"})
	if err != nil {
		return "", err
	}
	return string(commit), j.push(ctx, remote, string(commit)+":"+carryRefs+string(commit))
}

// StillCarries reports whether the remote is known to have a snapshot.
func (j *Journal) StillCarries(ctx context.Context, remote Remote, commit string) bool {
	return j.command(remote, "ls-remote", "--exit-code", "--", cmp.Or(remote.PushURL, remote.Name), carryRefs+commit).Run(ctx) == nil
}

// Carried fetches what Carry pushed. The blobs are then in the repository.
func (j *Journal) Carried(ctx context.Context, remote Remote, commit string) (p CarriedSnapshot, err error) {
	if !git.IsObjectID(commit) {
		return p, fmt.Errorf("%q names no snapshot", commit)
	}
	if err := j.fetchCommand(remote, carryRefs+commit).Run(ctx); err != nil {
		return p, remote.unreachable(err)
	}
	tree, err := j.store.Load(ctx, gitnotes.ID(commit))
	if err != nil {
		return p, err
	}
	p.Manifest, err = tree.Read(ctx, j.manifestTarget())
	if !errors.Is(err, gitnotes.ErrNotFound) {
		return p, err
	}
	notes, err := tree.List(ctx)
	if err != nil || len(notes) != 1 {
		return p, fmt.Errorf("commit %s holds no snapshot", commit)
	}
	p.Patch, err = tree.Read(ctx, notes[0].Target)
	return p, err
}

// DropCarried deletes a snapshot from the remote.
func (j *Journal) DropCarried(ctx context.Context, remote Remote, commit string) error {
	if !git.IsObjectID(commit) {
		return nil
	}
	return j.push(ctx, remote, ":"+carryRefs+commit)
}
