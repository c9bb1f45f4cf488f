package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/vault"
)

// patchDir is where the first release kept a worktree's snapshots, as DATE-TIME-OWNER-WHY.patch.
const patchDir = "snapshots"

// AdoptPatches moves the first release's snapshots into the vault. One whose base this
// clone no longer has stays where it is.
func (k *Store) AdoptPatches(ctx context.Context) {
	for _, name := range k.w.WorktreeDir.List(patchDir) {
		if err := k.adopt(ctx, name); err != nil {
			k.w.Env.Warn(fmt.Sprintf("%s is left for git apply: %v", k.w.WorktreeDir.Path(patchDir+"/"+name), err))
		}
	}
}

func (k *Store) adopt(ctx context.Context, name string) error {
	base, isPatch := strings.CutSuffix(name, ".patch")
	parts := strings.SplitN(base, "-", 4)
	if !isPatch || len(parts) < 4 {
		return nil
	}
	at, timeErr := time.Parse("20060102-150405.000000", parts[0]+"-"+parts[1])
	patch, err := k.w.WorktreeDir.Read(patchDir + "/" + name)
	if err := cmp.Or(timeErr, err); err != nil || len(patch) == 0 {
		return err
	}
	m := &vault.Manifest{ID: record.Short(record.Digest(name)), At: at, Owner: parts[2], Why: vault.Discarded}
	m.Settled = parts[3] == "discarded-index" // the staged side of another
	if parts[3] == string(vault.Saved) {
		m.Why = vault.Saved
	}
	if m.Entries, err = k.w.Tree.PatchEntries(ctx, patch); err != nil {
		return err
	}
	if err := k.keepBlobs(ctx, m.Contents()); err != nil {
		return err
	}
	// It is older than any that the vault was given.
	m.Order = int(at.Unix() - math.MaxInt32)
	if err := k.vault.Update(m); err != nil {
		return err
	}
	return k.w.WorktreeDir.Remove(patchDir + "/" + name)
}
