package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// An edit changes a notes tree and the index together, so that they agree when it
// is published.
type edit struct {
	*Journal
	tree *gitnotes.Tree
	// parent is the commit that tree was loaded from, and the parent of the next.
	parent gitnotes.ID
	// mustCommit asks for a commit even if tree was not edited.
	mustCommit bool

	views      map[gitnotes.ID]*view
	tombstoned map[string]bool // loaded on demand
	toRemove   map[string]bool // tombstoned records that may still be somewhere
}

// begin returns an edit on the notes of commit, with the index caught up to them
// and with everything that they lack put back.
func (j *Journal) begin(ctx context.Context, commit gitnotes.ID) (*edit, error) {
	tree, err := j.store.Load(ctx, commit)
	if err != nil {
		return nil, err
	}
	p := &edit{Journal: j, tree: tree, parent: commit, views: make(map[gitnotes.ID]*view), toRemove: make(map[string]bool)}
	if j.index.Commit != commit {
		defer j.Doing("indexing the notes")()
		indexed, err := j.store.Load(ctx, j.index.Commit)
		if err != nil {
			return nil, err
		}
		if err := p.absorb(ctx, indexed); err != nil {
			return nil, err
		}
	}
	return p, p.replayLocalLog(ctx)
}

// absorb moves the index from the indexed tree to p's. Sets of records are
// compared, since ancestry does not prove that a commit holds its parent's.
func (p *edit) absorb(ctx context.Context, indexed *gitnotes.Tree) error {
	changes, err := indexed.Diff(ctx, p.tree)
	if err != nil {
		return err
	}
	var arrived, lost []gitnotes.ID
	var views []gitnotes.Change
	for _, change := range changes {
		switch change.Target { // a record is a note on itself
		case change.New:
			arrived = append(arrived, change.Target)
		case change.Old:
			lost = append(lost, change.Target)
		default:
			views = append(views, change)
		}
	}
	if err := p.indexBlobs(ctx, arrived); err != nil {
		return err
	}
	if err := p.restore(ctx, lost); err != nil {
		return err
	}
	if err := p.mendViews(ctx, indexed, views); err != nil {
		return err
	}
	return p.applyTombstones(ctx)
}

// indexBlobs indexes records that are in the tree, or takes them out of it.
func (p *edit) indexBlobs(ctx context.Context, blobs []gitnotes.ID) error {
	var refused []gitnotes.ID
	var line bytes.Buffer
	err := p.store.Blobs(ctx, blobs, func(h gitnotes.Header, content io.Reader) error {
		line.Reset()
		if h.Size <= record.MaxSize {
			if _, err := line.ReadFrom(content); err != nil {
				return err
			}
		}
		admitted, err := p.admit(entry{parseOrStandIn(h, line.Bytes()), h.ID})
		if !admitted {
			refused = append(refused, h.ID)
		}
		return err
	})
	for _, blob := range refused {
		err = errors.Join(err, p.tree.Remove(ctx, blob))
	}
	return err
}

func parseOrStandIn(h gitnotes.Header, line []byte) *record.Record {
	r, err := record.Parse(line)
	switch {
	case err == nil:
		return r
	case h.Size > record.MaxSize:
		return &record.Record{Kind: Damaged, ID: string(h.ID), Text: fmt.Sprintf("oversized record: %d bytes", h.Size)}
	case errors.Is(err, record.ErrNewer) && r.ID != "":
		return &record.Record{Kind: Newer, ID: r.ID, Text: err.Error()}
	case errors.Is(err, record.ErrNewer):
		return &record.Record{Kind: Newer, ID: string(h.ID), Text: err.Error()}
	}
	return &record.Record{Kind: Damaged, ID: string(h.ID), Text: err.Error()}
}

// admit indexes a record, unless a tombstone names it.
func (p *edit) admit(e entry) (bool, error) {
	if err := p.loadTombstones(); err != nil {
		return false, err
	}
	switch {
	case e.Kind == record.KindTombstone:
		p.tombstoned[e.Target] = true
		p.toRemove[e.Target] = true
	case p.tombstoned[e.ID]:
		p.toRemove[e.ID] = true
		return false, nil
	}
	if record.CountsForClock(e.Clock) {
		p.index.Clock = max(p.index.Clock, e.Clock)
	}
	return true, p.index.add(e)
}

// restore puts back records that left the tree. Those that left by a tombstone
// are taken out again by applyTombstones.
func (p *edit) restore(ctx context.Context, blobs []gitnotes.ID) error {
	// They may be unreachable by now, so make sure that gc has not taken them.
	if err := p.store.Blobs(ctx, blobs, func(gitnotes.Header, io.Reader) error { return nil }); err != nil {
		return err
	}
	for _, blob := range blobs {
		if err := p.tree.Link(ctx, blob, blob); err != nil {
			return err
		}
	}
	return nil
}

// replayLocalLog adds the records of the clone's own file that the tree lacks.
func (p *edit) replayLocalLog(ctx context.Context) error {
	size := p.localLogSize()
	if size == p.index.LocalLogSize {
		return nil
	}
	writes, end, err := p.readLocalLog(p.index.LocalLogSize)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(writes) {
		if len(line) > 1 {
			if err := p.replay(ctx, line); err != nil {
				return err
			}
		}
	}
	p.index.LocalLogSize = end
	p.index.changed = true
	if end < size && p.locked {
		_, _ = p.appendLocalLog(end, nil) // else the next write cuts off the torn one
	}
	return p.applyTombstones(ctx)
}

func (p *edit) replay(ctx context.Context, line []byte) error {
	blob := p.store.Format().BlobID(line)
	if current, err := p.tree.Lookup(ctx, blob); err != nil || current == blob {
		return err
	}
	r := parseOrStandIn(gitnotes.Header{ID: blob}, line)
	if r.Kind == Damaged {
		p.Warn("passed over a damaged line of " + p.dir.Path(localLog))
		return nil
	}
	return p.put(ctx, r, line)
}

// put adds a record of this clone to the index, the tree and its commit's view.
func (p *edit) put(ctx context.Context, r *record.Record, line []byte) error {
	blob := p.store.Format().BlobID(line)
	if admitted, err := p.admit(entry{r, blob}); err != nil || !admitted {
		return err
	}
	p.index.Clock = max(p.index.Clock, r.Clock)
	if err := p.tree.Set(ctx, blob, line); err != nil {
		return err
	}
	return p.show(ctx, r)
}
