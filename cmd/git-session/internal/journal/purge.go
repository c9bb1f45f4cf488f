package journal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// CutHistory replaces the notes history with one commit of the present notes,
// so that nothing which was redacted stays reachable. With a remote, it first
// merges from there and then replaces the history there too, under a lease. That
// syncs, so it returns the number of records sent.
func (j *Journal) CutHistory(ctx context.Context, remote Remote) (sent int, err error) {
	var theirs, root gitnotes.ID
	var traffic Traffic
	if remote.Name != "" {
		if theirs, err = j.download(ctx, remote); err != nil {
			return 0, err
		}
		if _, traffic, err = j.rebase(ctx, theirs); err != nil {
			return 0, err
		}
	}
	const message = "Purge redacted records"
	err = j.asWriter(ctx, message, func(p *edit) error {
		p.parent = ""
		p.mustCommit = true
		err := p.commit(ctx, message)
		root = p.parent
		return err
	})
	if err == nil && theirs != "" {
		err = j.push(ctx, remote, string(root)+":"+Ref, "--force-with-lease="+Ref+":"+string(theirs))
	}
	if err == nil {
		err = j.forgetOldTips(ctx)
	}
	if err == nil && theirs != "" {
		j.setSideRef(ctx, remote, "", root)
		sent = traffic.Sent
	}
	return sent, err
}

func (j *Journal) forgetOldTips(ctx context.Context) error {
	refs, err := j.listSideRefs(ctx)
	for _, ref := range refs {
		err = errors.Join(err, j.repo.Command("update-ref", "-d", ref).WithoutHooks().Run(ctx))
	}
	// The ref has a reflog only if stock git has written to it.
	if j.repo.Command("reflog", "exists", Ref).Run(ctx) == nil {
		err = errors.Join(err, j.repo.Command("reflog", "expire", "--expire=all", Ref).Run(ctx))
	}
	return err
}

// EraseLoose deletes the unreachable loose blobs that hold these records or a
// view of them. It leaves the user's other unreachable objects, and so cannot
// touch packs.
func (j *Journal) EraseLoose(ctx context.Context, ids []string) error {
	out, err := j.repo.Command("prune", "--dry-run", "--expire=now").Text(ctx)
	if err != nil {
		return err
	}
	var unreachable []gitnotes.ID
	for line := range strings.SplitSeq(out, "\n") {
		if id, isBlob := strings.CutSuffix(line, " blob"); isBlob {
			unreachable = append(unreachable, gitnotes.ID(id))
		}
	}
	return j.store.Blobs(ctx, unreachable, func(h gitnotes.Header, content io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(content, record.MaxSize))
		holdsOne := slices.ContainsFunc(ids, func(id string) bool {
			return string(idInLine(data)) == id || bytes.Contains(data, []byte(" "+record.Short(id)+separator))
		})
		if err != nil || !holdsOne {
			return err
		}
		return os.Remove(filepath.Join(j.repo.ObjectDir, string(h.ID[:2]), string(h.ID[2:])))
	})
}
