package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes/git"
)

// A merged is the bytes that a saved file gives on top of HEAD.
type merged struct {
	vault.Version
	conflicts bool
}

// wanted joins a saved file with what was committed to it since. Where markers cannot show
// a conflict the saved file wins, since HEAD has the other.
func (r *restoring) wanted(ctx context.Context, e vault.Entry) (merged, error) {
	saved := checkout{Version: e.Working}
	if e.Cleaned {
		saved = r.saved[e.Path]
	}
	if saved.err != nil || !r.needsMerge(e) {
		return merged{Version: saved.Version}, saved.err
	}
	ours := r.ours[e.Path]
	base := r.bases[e.Path]
	switch {
	case ours.err != nil || ours == saved || base == saved:
		return merged{Version: ours.Version}, ours.err
	case base.err != nil: // this clone lacks it
		r.result.Unmerged = append(r.result.Unmerged, e.Path)
		return merged{Version: cmp.Or(saved.Version, ours.Version)}, nil
	case !ours.Exists() || !saved.Exists() || ours.Mode == vault.Link || saved.Mode == vault.Link:
		return merged{Version: cmp.Or(saved.Version, ours.Version), conflicts: true}, nil
	}
	return r.mergeLines(ctx, ours.Version, base.Version, saved.Version)
}

func (k *Store) mergeLines(ctx context.Context, ours, base, saved vault.Version) (result merged, err error) {
	if !base.Exists() {
		if base.ID, err = k.vault.PutFrom(strings.NewReader("")); err != nil {
			return result, err
		}
	}
	result.Mode = saved.Mode
	if saved.Mode == base.Mode {
		result.Mode = ours.Mode
	}
	var exit *git.Error
	result.ID, err = k.vault.Put(func(w io.Writer) error {
		err := k.w.Repo.Command("merge-file", "--stdout", "-L", "HEAD", "-L", "base", "-L", "snapshot",
			k.vault.Path(ours.ID), k.vault.Path(base.ID), k.vault.Path(saved.ID)).Stream(ctx, w)
		if errors.As(err, &exit) {
			return nil
		}
		return err
	})
	if exit == nil {
		return result, err
	}
	// Up to 127, the status counts conflicts. Any other, as for a binary file, means no merge.
	if exit.ExitCode < 0 || exit.ExitCode > 127 {
		result.Version = saved
	}
	result.conflicts = true
	return result, err
}
