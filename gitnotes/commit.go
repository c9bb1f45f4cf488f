package gitnotes

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Signature says who made a commit, and when.
type Signature struct {
	Name, Email string
	When        time.Time
}

func (s Signature) encode() string {
	clean := strings.NewReplacer("<", "", ">", "", "\n", " ", "\x00", "").Replace
	name := cmp.Or(strings.TrimSpace(clean(s.Name)), "unknown")
	return fmt.Sprintf("%s <%s> %d %s", name, clean(s.Email), max(s.When.Unix(), 0), s.When.Format("-0700"))
}

// A Commit describes a notes commit to be written.
type Commit struct {
	// Parents may hold empty ids, which are left out. So the tip of a ref that
	// does not exist yet needs no special case.
	Parents []ID
	Author  Signature
	Message string
}

// Commit stores the tree and a commit of it, and returns the commit's id. It
// moves no ref: see [Store.Swap].
func (t *Tree) Commit(ctx context.Context, c Commit) (ID, error) {
	var parents strings.Builder
	for _, parent := range c.Parents {
		if parent == "" {
			continue
		}
		if err := t.store.checkID(parent); err != nil {
			return "", err
		}
		fmt.Fprintf(&parents, "parent %s\n", parent)
	}
	w := treeWriter{format: t.store.format, blobs: t.unwritten, seen: make(map[ID]bool)}
	w.write(t.root)
	author := c.Author.encode()
	commit := w.add(plumbing.CommitObject, fmt.Appendf(nil, "tree %s\n%sauthor %s\ncommitter %s\n\n%s\n",
		t.root.id, &parents, author, author, strings.TrimRight(c.Message, "\n")))

	if err := t.store.backend.Write(ctx, w.objects); err != nil {
		for _, n := range w.nodes {
			n.id = "" // so that another Commit writes them again
		}
		return "", fmt.Errorf("write notes commit: %w", err)
	}
	t.unwritten = nil
	t.edited = false
	return commit, nil
}

// A treeWriter collects the objects of edited nodes, children first. A blob that
// was set and then replaced is never stored.
type treeWriter struct {
	format  Format
	blobs   map[ID][]byte
	seen    map[ID]bool
	objects []Object
	nodes   []*node
}

func (w *treeWriter) write(n *node) {
	if n.id != "" {
		return
	}
	for name, child := range n.children {
		w.write(child)
		if child.isEmpty() {
			delete(n.children, name)
		}
	}
	for _, blob := range n.notes {
		if text, ok := w.blobs[blob]; ok {
			w.keep(Object{ID: blob, Type: plumbing.BlobObject, Data: text})
		}
	}
	if n.prefix == "" || !n.isEmpty() {
		n.id = w.add(plumbing.TreeObject, n.encode())
		w.nodes = append(w.nodes, n)
	}
}

func (w *treeWriter) add(kind plumbing.ObjectType, data []byte) ID {
	object := w.format.object(kind, data)
	w.keep(object)
	return object.ID
}

func (w *treeWriter) keep(object Object) {
	if !w.seen[object.ID] {
		w.seen[object.ID] = true
		w.objects = append(w.objects, object)
	}
}
