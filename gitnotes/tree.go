package gitnotes

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Tree is a set of notes. It loads only the parts that are asked for, and
// keeps edits in memory until Commit. It is not safe for concurrent use.
type Tree struct {
	store     *Store
	root      *node
	unwritten map[ID][]byte // blobs given to Set
	edited    bool
}

// A Note says which blob annotates an object.
type Note struct{ Target, Blob ID }

// Lookup returns the blob of the note on target, or "" if there is none.
func (t *Tree) Lookup(ctx context.Context, target ID) (ID, error) {
	path, err := t.path(ctx, target)
	for _, n := range path {
		if blob, ok := n.notes[target]; ok {
			return blob, nil
		}
	}
	return "", err
}

// Read returns the text of the note on target, or [ErrNotFound]. Like git, it joins
// notes on one target that lie at different depths of the tree.
func (t *Tree) Read(ctx context.Context, target ID) ([]byte, error) {
	path, err := t.path(ctx, target)
	if err != nil {
		return nil, err
	}
	var blobs []ID
	for _, n := range path {
		if blob, ok := n.notes[target]; ok && !slices.Contains(blobs, blob) {
			blobs = append(blobs, blob)
		}
	}
	if len(blobs) == 0 {
		return nil, fmt.Errorf("note on %s: %w", target, ErrNotFound)
	}
	var joined []byte
	for _, blob := range blobs {
		text, err := t.blob(ctx, blob)
		if err != nil {
			return nil, err
		}
		if len(joined) > 0 {
			joined = append(bytes.TrimSuffix(joined, []byte("\n")), "\n\n"...)
		}
		joined = append(joined, text...)
	}
	return joined, nil
}

func (t *Tree) blob(ctx context.Context, id ID) ([]byte, error) {
	if text, ok := t.unwritten[id]; ok {
		return slices.Clone(text), nil
	}
	return t.store.read(ctx, id, plumbing.BlobObject)
}

// List returns every note, ordered by target.
func (t *Tree) List(ctx context.Context) ([]Note, error) {
	changes, err := t.Diff(ctx, nil)
	notes := make([]Note, len(changes))
	for i, c := range changes {
		notes[i] = Note{c.Target, c.Old}
	}
	return notes, err
}

// Set makes text the note on target. The tree keeps text until Commit.
func (t *Tree) Set(ctx context.Context, target ID, text []byte) error {
	blob := t.store.format.BlobID(text)
	if t.unwritten == nil {
		t.unwritten = make(map[ID][]byte)
	}
	t.unwritten[blob] = text
	return t.Link(ctx, target, blob)
}

// Remove removes the note on target, if there is one.
func (t *Tree) Remove(ctx context.Context, target ID) error { return t.Link(ctx, target, "") }

// Link makes a stored blob the note on target. An empty blob removes the note.
func (t *Tree) Link(ctx context.Context, target, blob ID) error {
	if blob != "" {
		if err := t.store.checkID(blob); err != nil {
			return err
		}
	}
	if current, err := t.Lookup(ctx, target); err != nil || current == blob {
		return err
	}
	t.edited = true
	for n := t.root; n != nil; n = n.children[n.childName(target)] {
		n.id = ""
		delete(n.notes, target)
	}
	if blob != "" {
		t.root.insert(target, blob)
	}
	return nil
}

// Edited reports whether the tree has changed since it was loaded or committed.
func (t *Tree) Edited() bool { return t.edited }

// path loads and returns the nodes that may hold the note on target.
func (t *Tree) path(ctx context.Context, target ID) ([]*node, error) {
	if err := t.store.checkID(target); err != nil {
		return nil, err
	}
	var path []*node
	for n := t.root; n != nil; n = n.children[n.childName(target)] {
		if !n.loaded {
			if err := t.store.load(ctx, []*node{n}); err != nil {
				return nil, err
			}
		}
		path = append(path, n)
	}
	return path, nil
}

// maxRepeats bounds how often one tree object may appear in a level. Real notes
// never repeat one; a crafted tree could name more notes than memory holds.
const maxRepeats = 1024

// load reads the nodes that are not loaded yet, in one pass.
func (s *Store) load(ctx context.Context, nodes []*node) error {
	waiting := make(map[ID][]*node)
	var ids []ID
	for _, n := range nodes {
		if n.loaded {
			continue
		}
		waiting[n.id] = append(waiting[n.id], n)
		if len(waiting[n.id]) == 1 {
			ids = append(ids, n.id)
		} else if len(waiting[n.id]) > maxRepeats {
			return fmt.Errorf("tree %s is repeated without end: %w", n.id, ErrMalformed)
		}
	}
	return s.visit(ctx, ids, plumbing.TreeObject, func(h Header, content io.Reader) error {
		data, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		for _, n := range waiting[h.ID] {
			if err := n.decode(data, s.format.size()); err != nil {
				return err
			}
		}
		return nil
	})
}
