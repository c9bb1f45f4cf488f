package journal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// view returns the view on a commit, to be edited until flushViews.
func (p *edit) view(ctx context.Context, commit gitnotes.ID) (*view, error) {
	if p.views[commit] == nil {
		v, err := readView(ctx, p.tree, commit)
		if err != nil {
			return nil, err
		}
		p.views[commit] = v
	}
	return p.views[commit], nil
}

func readView(ctx context.Context, tree *gitnotes.Tree, commit gitnotes.ID) (*view, error) {
	if blob, err := tree.Lookup(ctx, commit); err != nil || blob == "" {
		return new(view), err
	}
	note, err := tree.Read(ctx, commit)
	return parseView(note), err
}

func (p *edit) flushViews(ctx context.Context) (err error) {
	for commit, v := range p.views {
		switch note := v.encode(); {
		case !v.changed:
		case note == nil:
			err = errors.Join(err, p.tree.Remove(ctx, commit))
		default:
			err = errors.Join(err, p.tree.Set(ctx, commit, note))
		}
	}
	clear(p.views)
	return err
}

// show gives a record its paragraph. An end moves its handoff's paragraph from
// the commit where it was recorded to the commit that it made.
func (p *edit) show(ctx context.Context, r *record.Record) error {
	if r.Kind == record.KindEnd && p.isCommitID(r.End.From) {
		from, err := p.view(ctx, gitnotes.ID(r.End.From))
		if err != nil {
			return err
		}
		from.remove(func(id string) bool { return id == record.Short(r.Target) })
	}
	return p.showOn(ctx, r.Commit, r, "")
}

func (p *edit) showOn(ctx context.Context, commit string, r *record.Record, remark string) error {
	if !p.isCommitID(commit) {
		return nil
	}
	v, err := p.view(ctx, gitnotes.ID(commit))
	if err != nil || v.overflowed && r.Kind != record.KindHandoff && r.Kind != record.KindEnd {
		return err
	}
	if rendered := p.View(r); rendered != "" {
		shown := newParagraph(r, rendered)
		if remark != "" {
			shown.text = cmp.Or(v.textOf(shown.id), shown.text) + "\n" + indent + remark
		}
		v.add(shown)
	}
	return nil
}

// isCommitID guards against what a fetched record may claim.
func (p *edit) isCommitID(id string) bool {
	return git.IsObjectID(id) && (len(id) == sha256.Size*2) == (p.store.Format() == gitnotes.SHA256)
}

// mendViews puts back paragraphs that changed views have lost, and takes out
// those of redacted records.
func (p *edit) mendViews(ctx context.Context, indexed *gitnotes.Tree, changes []gitnotes.Change) error {
	if err := p.loadTombstones(); err != nil {
		return err
	}
	isRedacted := shortIDs(p.tombstoned)
	for _, change := range changes {
		if change.Old == "" && len(p.tombstoned) == 0 {
			continue
		}
		before, err := readView(ctx, indexed, change.Target)
		if err != nil {
			return err
		}
		v, err := p.view(ctx, change.Target)
		if err != nil {
			return err
		}
		before.remove(isRedacted)
		v.remove(isRedacted)
		v.unite(&view{paragraphs: before.paragraphs})
	}
	return nil
}

// eachView visits the view on every commit that has one.
func (p *edit) eachView(ctx context.Context, visit func(*view)) error {
	notes, err := p.tree.List(ctx)
	if err != nil {
		return err
	}
	for _, note := range notes {
		if note.Target != note.Blob {
			if _, err := p.view(ctx, note.Target); err != nil {
				return err
			}
		}
	}
	for _, v := range p.views {
		visit(v)
	}
	return nil
}

// resolveViews settles a note that differs between two clones.
func (j *Journal) resolveViews(c gitnotes.Conflict) ([]byte, error) {
	for _, side := range [][]byte{c.Ours, c.Theirs} {
		if j.store.Format().BlobID(side) == c.Target { // a record that one side overwrote
			return side, nil
		}
	}
	v := parseView(c.Ours)
	v.unite(parseView(c.Theirs))
	if !v.changed {
		return c.Ours, nil
	}
	return v.encode(), nil
}
