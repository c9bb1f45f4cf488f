package journal

import (
	"context"
	"errors"
	"fmt"
	"io"

	"git-session/gitnotes"
)

// maxSwaps bounds the retries against writers that do not take our lock, such as
// "git commit --amend".
const maxSwaps = 20

// transact catches up, calls change, and publishes the result. By then all records
// are safe in the clone's own file or in older notes, so a failure to publish is
// only a warning: the next command tries again.
func (j *Journal) transact(ctx context.Context, message string, change func(*edit) error) error {
	j.index = loadIndex(j.dir).reusing(j.index)
	p, err := j.catchUp(ctx)
	if err == nil {
		err = change(p)
	}
	if errors.Is(err, errIndexDamaged) {
		j.Warn("the local index was damaged, and is rebuilt from the notes")
		j.index = emptyIndex(j.dir)
		p, err = j.catchUp(ctx)
		if err == nil {
			err = change(p)
		}
	}
	if err != nil {
		j.index = nil // it may be half edited
		return err
	}
	if !j.locked {
		return nil
	}
	if err := j.publish(ctx, p, message); err != nil {
		j.Warn(fmt.Sprintf("%s is not up to date, and the next command will try again; no record is lost: %v", Ref, err))
	}
	return nil
}

// catchUp begins an edit on the ref. Where objects are missing, it gives up first
// the index's commit, which gc may have pruned, and then the ref's.
func (j *Journal) catchUp(ctx context.Context) (p *edit, err error) {
	if j.tip, err = j.store.Tip(ctx, Ref); err != nil {
		return nil, err
	}
	isBroken := func(err error) bool {
		return errors.Is(err, gitnotes.ErrNotFound) || errors.Is(err, gitnotes.ErrMalformed)
	}
	p, err = j.begin(ctx, j.tip)
	if !isBroken(err) {
		return p, err
	}
	j.index = emptyIndex(j.dir)
	p, err = j.begin(ctx, j.tip)
	if !isBroken(err) {
		return p, err
	}
	j.Warn(fmt.Sprintf("%s (%s) cannot be read, and is rebuilt from this clone's records: %v", Ref, j.tip, err))
	j.index = loadIndex(j.dir)
	if j.index.Commit != j.tip {
		p, err = j.begin(ctx, j.index.Commit)
		if !isBroken(err) {
			return p, err
		}
	}
	return j.salvage(ctx)
}

// salvage begins anew, from the clone's own file and from every record that the
// saved index names and whose blob is still there.
func (j *Journal) salvage(ctx context.Context) (*edit, error) {
	indexed, _ := loadIndex(j.dir).scan(stored.isOfTask) // it may be lost too
	j.index = emptyIndex(j.dir)
	p, err := j.begin(ctx, "")
	if err != nil {
		return nil, err
	}
	p.mustCommit = true
	for _, e := range indexed {
		var line []byte
		missing := j.store.Blobs(ctx, []gitnotes.ID{e.blob}, func(_ gitnotes.Header, content io.Reader) (err error) {
			line, err = io.ReadAll(content)
			return err
		})
		if missing == nil {
			if err := p.replay(ctx, line); err != nil {
				return nil, err
			}
		}
	}
	return p, p.applyTombstones(ctx)
}

// publish commits the edit, moves the ref and saves the index.
func (j *Journal) publish(ctx context.Context, p *edit, message string) error {
	for range maxSwaps {
		if err := p.commit(ctx, message); err != nil {
			return err
		}
		err := j.swap(ctx, j.index.Commit)
		if !errors.Is(err, gitnotes.ErrMoved) {
			// Saved even if the ref stayed behind, which then looks like any rewind.
			return errors.Join(err, j.index.save())
		}
		if p, err = j.catchUp(ctx); err != nil {
			j.index = nil
			return err
		}
	}
	return gitnotes.ErrMoved
}

// commit writes the edit, if any, and points the index at the result.
func (p *edit) commit(ctx context.Context, message string) error {
	if err := p.flushViews(ctx); err != nil {
		return err
	}
	if p.tree.Edited() || p.mustCommit {
		next, err := p.tree.Commit(ctx, gitnotes.Commit{Parents: []gitnotes.ID{p.parent}, Author: p.Signature(), Message: message})
		if err != nil {
			return err
		}
		p.parent = next
		p.mustCommit = false
	}
	if p.index.Commit != p.parent {
		p.index.Commit = p.parent
		p.index.changed = true
	}
	return nil
}
