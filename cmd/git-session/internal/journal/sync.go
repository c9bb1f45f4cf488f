package journal

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// maxPushes bounds the retries against other clones that push at the same time.
const maxPushes = 40

// Traffic counts the records that a sync moved.
type Traffic struct {
	Received int `json:"received"`
	Sent     int `json:"sent"`
}

// Download fetches a remote's notes and merges nothing. Unlike the other
// methods, it may run beside any of them.
func (j *Journal) Download(ctx context.Context, remote Remote) error {
	_, err := j.download(ctx, remote)
	return err
}

// Merge takes in the notes that were last downloaded from a remote.
func (j *Journal) Merge(ctx context.Context, remote Remote) (received int, err error) {
	theirs, err := j.store.Tip(ctx, remote.sideRef())
	if err != nil || theirs == "" {
		return 0, err
	}
	if err := j.load(ctx); err != nil || theirs == j.index.Commit || slices.Contains(j.index.Merged, theirs) {
		return 0, err
	}
	_, traffic, err := j.rebase(ctx, theirs)
	return traffic.Received, err
}

// Sync fetches and merges a remote's notes, then pushes, unforced, one commit on
// the remote's tip that holds the union. Local notes history is never published.
func (j *Journal) Sync(ctx context.Context, remote Remote) (Traffic, error) {
	var total Traffic
	var tries race
	theirs, err := j.download(ctx, remote)
	for err == nil {
		var union gitnotes.ID
		var traffic Traffic
		union, traffic, err = j.rebase(ctx, theirs)
		total.Received += traffic.Received
		if err != nil || union == theirs {
			break
		}
		err = j.push(ctx, remote, string(union)+":"+Ref)
		if err == nil {
			j.setSideRef(ctx, remote, theirs, union)
			total.Sent = traffic.Sent
			break
		}
		theirs, err = j.afterFailedPush(ctx, remote, theirs, &tries, err)
	}
	return total, err
}

// A race counts refused pushes, and how many in a row left the remote's tip where it was.
type race struct{ attempts, unmoved int }

// afterFailedPush returns the remote's tip if another try is worthwhile. Whether
// we lost a race shows in the tip; git's words for it depend on the locale.
func (j *Journal) afterFailedPush(ctx context.Context, remote Remote, old gitnotes.ID, r *race, pushErr error) (gitnotes.ID, error) {
	if failure, ok := errors.AsType[*RemoteError](pushErr); !ok || !failure.Refused {
		return "", pushErr
	}
	r.attempts++
	pause(ctx, rand.N(40*time.Millisecond<<min(r.attempts-1, 6)))
	tip, err := j.download(ctx, remote)
	r.unmoved++
	if tip != old {
		r.unmoved = 0
	}
	switch {
	case err != nil:
		return "", err
	case r.unmoved > 1: // once, the winner may not have finished yet
		return "", pushErr
	case r.attempts == maxPushes:
		return "", &RemoteError{Remote: remote.Name, Busy: true}
	}
	return tip, nil
}

// rebase replaces the local notes history with the union of ours and theirs, as
// at most one commit on theirs, and returns that commit.
func (j *Journal) rebase(ctx context.Context, theirs gitnotes.ID) (union gitnotes.ID, traffic Traffic, err error) {
	const message = "Sync records"
	err = j.asWriter(ctx, message, func(p *edit) error {
		if err := p.commit(ctx, "Restore records"); err != nil {
			return err
		}
		union = p.parent
		if union == theirs {
			return nil
		}
		if traffic, err = p.moveOnto(ctx, theirs); err != nil {
			return err
		}
		err := p.commit(ctx, message)
		union = p.parent
		return err
	})
	return union, traffic, err
}

func (p *edit) moveOnto(ctx context.Context, theirs gitnotes.ID) (Traffic, error) {
	ours := p.tree
	merged, err := p.store.Load(ctx, theirs)
	if err != nil {
		return Traffic{}, err
	}
	changes, err := merged.Diff(ctx, ours)
	if err != nil {
		return Traffic{}, err
	}
	// With no base nothing counts as removed: only a tombstone removes a record.
	if err := merged.Merge(ctx, nil, ours, p.resolveViews); err != nil {
		return Traffic{}, err
	}
	p.tree = merged
	p.parent = theirs
	p.index.noteMerged(theirs)
	if err := p.absorb(ctx, ours); err != nil {
		return Traffic{}, err
	}

	var traffic Traffic
	for _, change := range changes {
		switch kept, err := merged.Lookup(ctx, change.Target); {
		case err != nil:
			return Traffic{}, err
		case kept != change.Target:
		case kept == change.New:
			traffic.Sent++
		default:
			traffic.Received++
		}
	}
	return traffic, nil
}

// IsAhead reports whether this clone has notes that a remote lacked when it was
// last reached.
func (j *Journal) IsAhead(ctx context.Context, remote Remote) (bool, error) {
	if err := j.load(ctx); err != nil {
		return false, err
	}
	// A merge adopts the remote's commit unless we have more, so the ids tell. But
	// notes that stock git fetched into a clone that never wrote are not ahead.
	theirs, err := j.store.Tip(ctx, remote.sideRef())
	onlyFetched := theirs == "" && j.index.LocalLogSize == 0
	return theirs != j.index.Commit && j.index.Commit != "" && !onlyFetched, err
}

// Unpublished returns the records that a sync would send, in order, and the
// commits whose notes it would change.
func (j *Journal) Unpublished(ctx context.Context, remote Remote) (records []*record.Record, commits []string, err error) {
	changes, err := j.changesSinceSync(ctx, remote)
	if err != nil {
		return nil, nil, err
	}
	var blobs []gitnotes.ID
	for _, change := range changes {
		if change.New == change.Target {
			blobs = append(blobs, change.New)
		} else if change.Old != change.Target {
			commits = append(commits, record.Short(string(change.Target)))
		}
	}
	err = j.store.Blobs(ctx, blobs, func(h gitnotes.Header, content io.Reader) error {
		line, err := io.ReadAll(io.LimitReader(content, record.MaxSize))
		records = append(records, parseOrStandIn(h, line))
		return err
	})
	slices.SortFunc(records, record.Compare)
	return records, commits, err
}

func (j *Journal) changesSinceSync(ctx context.Context, remote Remote) ([]gitnotes.Change, error) {
	if err := j.load(ctx); err != nil {
		return nil, err
	}
	tip, err := j.store.Tip(ctx, remote.sideRef())
	if err != nil || tip == j.index.Commit {
		return nil, err
	}
	theirs, err := j.store.Load(ctx, tip)
	if err != nil {
		return nil, err
	}
	ours, err := j.store.Load(ctx, j.index.Commit)
	if err != nil {
		return nil, err
	}
	return theirs.Diff(ctx, ours)
}
