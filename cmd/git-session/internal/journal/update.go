package journal

import (
	"context"
	"fmt"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// A Tx collects the records of one write. While it is open the journal's reads
// are current, and nobody else writes.
type Tx struct {
	clock   int64
	records []*record.Record
	lines   [][]byte
}

// Add gives r its clock and id, and queues it. r.At is the time of writing, and
// is stored to the second.
func (tx *Tx) Add(r *record.Record) error {
	tx.clock = record.NextClock(r.At.UnixMicro(), tx.clock)
	r.Clock = tx.clock
	r.At = r.At.UTC().Truncate(time.Second)
	line, err := record.Seal(r)
	if err != nil {
		return err
	}
	tx.records = append(tx.records, r)
	tx.lines = append(tx.lines, line)
	return nil
}

// Update stores all the records that write adds, or none. If it returns nil they
// are acknowledged: on disk, and safe from whatever happens to the ref.
//
// Write may be called twice, and must not run a check, a hook or the network.
func (j *Journal) Update(ctx context.Context, write func(*Tx) error) error {
	j.disk.Prepare(ctx)
	acknowledged := false
	err := j.asWriter(ctx, "Add records", func(p *edit) error {
		if acknowledged { // the index was rebuilt, and the own file replayed
			return nil
		}
		tx := &Tx{clock: j.index.Clock}
		if err := write(tx); err != nil || len(tx.records) == 0 {
			return err
		}
		size, err := j.appendLocalLog(j.index.LocalLogSize, tx.lines)
		if err != nil {
			return err
		}
		acknowledged = true
		j.index.LocalLogSize = size
		for i, r := range tx.records {
			if err := p.put(ctx, r, tx.lines[i]); err != nil {
				return err
			}
		}
		return p.applyTombstones(ctx)
	})
	if err != nil && acknowledged {
		j.Warn(fmt.Sprintf("recorded in this clone, but not yet in %s: %v", Ref, err))
		return nil
	}
	return err
}

// A Copy asks for a record's paragraph on a commit that replaced its own.
type Copy struct {
	Record *record.Record
	Commit string
	// Remark is a line to add under it.
	Remark string
}

// Show adds paragraphs to the views on rewritten commits.
func (j *Journal) Show(ctx context.Context, copies []Copy) error {
	if len(copies) == 0 {
		return nil
	}
	return j.asWriter(ctx, "Follow rewritten commits", func(p *edit) error {
		for _, c := range copies {
			if err := p.showOn(ctx, c.Commit, c.Record, c.Remark); err != nil {
				return err
			}
		}
		return nil
	})
}

// Shown returns a record's paragraph in the view on a commit, or "".
func (j *Journal) Shown(ctx context.Context, commit, id string) (string, error) {
	if err := j.load(ctx); err != nil {
		return "", err
	}
	tree, err := j.store.Load(ctx, j.index.Commit)
	if err != nil {
		return "", err
	}
	v, err := readView(ctx, tree, gitnotes.ID(commit))
	if err != nil {
		return "", err
	}
	return v.textOf(record.Short(id)), nil
}
