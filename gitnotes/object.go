package gitnotes

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
)

// An ID is an object id in lower-case hexadecimal. The empty ID means "none".
type ID string

var (
	// ErrNotFound reports an object or a note that does not exist.
	ErrNotFound = errors.New("not found")
	// ErrMoved reports that a ref was not at the expected commit.
	ErrMoved = errors.New("the ref has moved")
	// ErrMalformed reports an object that is not what its place requires.
	ErrMalformed = errors.New("malformed object")
)

// A Format is a repository's hash function, named as git names it.
type Format string

// The formats that git has.
const (
	SHA1   Format = "sha1"
	SHA256 Format = "sha256"
)

func (f Format) newHash() hash.Hash {
	if f == SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

// size is the length of an id in bytes.
func (f Format) size() int {
	if f == SHA256 {
		return sha256.Size
	}
	return sha1.Size
}

// BlobID returns the id that a blob with this content has.
func (f Format) BlobID(content []byte) ID { return f.object(plumbing.BlobObject, content).ID }

func (f Format) object(kind plumbing.ObjectType, data []byte) Object {
	h := f.newHash()
	h.Write([]byte(kind.String() + " " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return Object{ID: ID(hex.EncodeToString(h.Sum(nil))), Type: kind, Data: data}
}

// An Object is a git object to be stored.
type Object struct {
	ID   ID
	Type plumbing.ObjectType
	Data []byte
}

// A Header describes a stored object.
type Header struct {
	ID   ID
	Type plumbing.ObjectType
	Size int64
}

// A Visitor receives one object. It need not read the content, which is valid
// only during the call, and it must not call the back end.
type Visitor func(header Header, content io.Reader) error

// A Backend stores objects and refs.
type Backend interface {
	// Format returns the hash function of the objects.
	Format() Format
	// Read visits each object, in any order. It fails with ErrNotFound if one is missing.
	Read(ctx context.Context, ids []ID, visit Visitor) error
	// Write stores the objects.
	Write(ctx context.Context, objects []Object) error
	// Ref returns the value of a ref, or "" if it does not exist.
	Ref(ctx context.Context, name string) (ID, error)
	// Swap moves a ref from old to next, or fails with ErrMoved. An empty old
	// means that the ref must not exist.
	Swap(ctx context.Context, name string, old, next ID) error
}
