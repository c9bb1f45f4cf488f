package gitnotes

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
)

// A Conflict is a note that both sides changed. A side that removed it is nil.
type Conflict struct {
	Target       ID
	Ours, Theirs []byte
}

// A Resolver returns the text that settles a conflict, or nil to remove the note.
type Resolver func(Conflict) ([]byte, error)

// Union keeps both texts, as "git notes merge --strategy=union" does.
func Union(c Conflict) ([]byte, error) {
	if len(c.Ours) == 0 || len(c.Theirs) == 0 {
		return slices.Concat(c.Ours, c.Theirs), nil
	}
	return slices.Concat(bytes.TrimSuffix(c.Ours, []byte("\n")), []byte("\n\n"), c.Theirs), nil
}

// Merge applies to t what changed from base to theirs, and asks resolve about
// notes that changed in t too. With a nil base nothing counts as removed, and
// the result is a union. Entries of theirs that are not notes are added where t
// has none of that name. A nil theirs is an empty tree, as in [Tree.Diff].
func (t *Tree) Merge(ctx context.Context, base, theirs *Tree, resolve Resolver) error {
	if theirs == nil {
		theirs = &Tree{store: t.store, root: &node{loaded: true}}
	}
	changes, err := t.Diff(ctx, theirs)
	if err != nil {
		return err
	}
	if t.unwritten == nil {
		t.unwritten = make(map[ID][]byte)
	}
	maps.Copy(t.unwritten, theirs.unwritten)
	for _, change := range changes {
		var common ID
		if base != nil {
			if common, err = base.Lookup(ctx, change.Target); err != nil {
				return err
			}
		}
		switch common {
		case change.New: // only we changed it
		case change.Old:
			err = t.Link(ctx, change.Target, change.New)
		default:
			err = t.settle(ctx, change, resolve)
		}
		if err != nil {
			return fmt.Errorf("merge the note on %s: %w", change.Target, err)
		}
	}
	if t.root.adoptOthers(theirs.root) {
		t.edited = true
	}
	return nil
}

func (t *Tree) settle(ctx context.Context, change Change, resolve Resolver) (err error) {
	conflict := Conflict{Target: change.Target}
	if change.Old != "" {
		if conflict.Ours, err = t.blob(ctx, change.Old); err != nil {
			return err
		}
	}
	if change.New != "" {
		if conflict.Theirs, err = t.blob(ctx, change.New); err != nil {
			return err
		}
	}
	text, err := resolve(conflict)
	if err != nil {
		return err
	}
	if text == nil {
		return t.Remove(ctx, change.Target)
	}
	return t.Set(ctx, change.Target, text)
}

// adoptOthers copies the non-note entries that n lacks. A diff has loaded both
// sides wherever they differ.
func (n *node) adoptOthers(theirs *node) (changed bool) {
	if !n.loaded || !theirs.loaded {
		return false
	}
	for _, entry := range theirs.others {
		if !n.hasOther(entry.name) && n.children[entry.name] == nil {
			n.others = append(n.others, entry)
			changed = true
		}
	}
	for name, theirChild := range theirs.children {
		if child := n.children[name]; child != nil {
			changed = child.adoptOthers(theirChild) || changed
		} else if child := (&node{loaded: true, prefix: n.prefix + name}); !n.hasOther(name) && child.adoptOthers(theirChild) {
			n.putChild(name, child)
			changed = true
		}
	}
	if changed {
		n.id = ""
	}
	return changed
}
