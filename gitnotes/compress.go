package gitnotes

import (
	"compress/zlib"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
)

// A compressor reuses its zlib writers, which are costly to make. Go-git's own
// writer has one fixed level, at which compressing is most of a write's work.
type compressor struct{ stored, fast *zlib.Writer }

// open returns a writer for one object, which must be closed before the next.
func (c *compressor) open(to io.Writer, kind plumbing.ObjectType) io.WriteCloser {
	w, level := &c.fast, zlib.BestSpeed // git's level for loose objects
	if kind == plumbing.TreeObject {    // mostly hashes, which do not compress
		w, level = &c.stored, zlib.NoCompression
	}
	if *w == nil {
		*w, _ = zlib.NewWriterLevel(to, level) // the level is valid
	}
	(*w).Reset(to)
	return *w
}
