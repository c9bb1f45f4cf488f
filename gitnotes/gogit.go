package gitnotes

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// GoGit is a back end on a go-git storer, and so for SHA-1 only.
//
// It is safe for concurrent use. Against other users of the same storer, Swap is
// as atomic as CheckAndSetReference, which cannot require that a ref is absent.
type GoGit struct {
	mu     sync.Mutex
	storer storer.Storer
}

// NewGoGit returns a back end on s.
func NewGoGit(s storer.Storer) *GoGit { return &GoGit{storer: s} }

// Format implements [Backend].
func (*GoGit) Format() Format { return SHA1 }

// Read implements [Backend].
func (g *GoGit) Read(ctx context.Context, ids []ID, visit Visitor) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, id := range ids {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := g.read(id, visit); err != nil {
			return fmt.Errorf("object %s: %w", id, err)
		}
	}
	return nil
}

func (g *GoGit) read(id ID, visit Visitor) error {
	object, err := g.storer.EncodedObject(plumbing.AnyObject, plumbing.NewHash(string(id)))
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return ErrNotFound
	} else if err != nil {
		return err
	}
	content, err := object.Reader()
	if err != nil {
		return err
	}
	defer content.Close()
	return visit(Header{ID: id, Type: object.Type(), Size: object.Size()}, content)
}

// Write implements [Backend].
func (g *GoGit) Write(ctx context.Context, objects []Object) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, object := range objects {
		if err := ctx.Err(); err != nil {
			return err
		}
		encoded := new(plumbing.MemoryObject)
		encoded.SetType(object.Type)
		if _, err := encoded.Write(object.Data); err != nil {
			return err
		}
		if _, err := g.storer.SetEncodedObject(encoded); err != nil {
			return fmt.Errorf("object %s: %w", object.ID, err)
		}
	}
	return nil
}

// Ref implements [Backend].
func (g *GoGit) Ref(_ context.Context, name string) (ID, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.ref(name)
}

func (g *GoGit) ref(name string) (ID, error) {
	ref, err := storer.ResolveReference(g.storer, plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	return ID(ref.Hash().String()), nil
}

// Swap implements [Backend].
func (g *GoGit) Swap(_ context.Context, name string, old, next ID) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if current, err := g.ref(name); err != nil {
		return err
	} else if current != old {
		return ErrMoved
	}
	var expected *plumbing.Reference
	if old != "" {
		expected = plumbing.NewReferenceFromStrings(name, string(old))
	}
	err := g.storer.CheckAndSetReference(plumbing.NewReferenceFromStrings(name, string(next)), expected)
	return explainSwap(err, old, func() (ID, error) { return g.ref(name) })
}

// explainSwap tells a lost race from other failures by looking at the ref, since
// neither git nor every storer says so in a form that a program can rely on.
func explainSwap(err error, old ID, current func() (ID, error)) error {
	if err == nil {
		return nil
	}
	if id, readErr := current(); readErr == nil && id != old {
		return ErrMoved
	}
	return err
}
