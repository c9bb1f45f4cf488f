package gitnotes

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Store gives access to the notes of one repository.
type Store struct {
	backend Backend
	format  Format
}

// New returns a store on the given back end.
func New(backend Backend) *Store { return &Store{backend, backend.Format()} }

// Format returns the repository's hash function.
func (s *Store) Format() Format { return s.format }

// Tip returns the commit that ref points to, or "" if it does not exist.
func (s *Store) Tip(ctx context.Context, ref string) (ID, error) { return s.backend.Ref(ctx, ref) }

// Swap moves ref from old to next. It returns [ErrMoved] if ref is no longer at
// old. An empty old means that ref must not exist yet.
func (s *Store) Swap(ctx context.Context, ref string, old, next ID) error {
	if err := s.checkID(next); err != nil {
		return err
	}
	return s.backend.Swap(ctx, ref, old, next)
}

// Load returns the notes of a notes commit. The empty ID gives an empty tree.
func (s *Store) Load(ctx context.Context, commit ID) (*Tree, error) {
	if commit == "" {
		return &Tree{store: s, root: &node{loaded: true}}, nil
	}
	data, err := s.read(ctx, commit, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	root, ok := bytes.CutPrefix(line, []byte("tree "))
	if !ok || s.checkID(ID(root)) != nil {
		return nil, fmt.Errorf("commit %s names no tree: %w", commit, ErrMalformed)
	}
	return &Tree{store: s, root: &node{id: ID(root)}}, nil
}

// Blobs visits many notes' blobs in one pass, in any order.
func (s *Store) Blobs(ctx context.Context, ids []ID, visit Visitor) error {
	return s.visit(ctx, ids, plumbing.BlobObject, visit)
}

func (s *Store) visit(ctx context.Context, ids []ID, kind plumbing.ObjectType, visit Visitor) error {
	for _, id := range ids {
		if err := s.checkID(id); err != nil {
			return err
		}
	}
	return s.backend.Read(ctx, ids, func(h Header, content io.Reader) error {
		if h.Type != kind {
			return fmt.Errorf("%s is a %s, not a %s: %w", h.ID, h.Type, kind, ErrMalformed)
		}
		return visit(h, content)
	})
}

func (s *Store) read(ctx context.Context, id ID, kind plumbing.ObjectType) (data []byte, err error) {
	err = s.visit(ctx, []ID{id}, kind, func(_ Header, content io.Reader) error {
		data, err = io.ReadAll(content)
		return err
	})
	return data, err
}

func (s *Store) checkID(id ID) error {
	if len(id) != 2*s.format.size() || !isHex(string(id)) {
		return fmt.Errorf("%q is not a %s object id", id, s.format)
	}
	return nil
}

func isHex(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}
