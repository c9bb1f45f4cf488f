package journal

import (
	"fmt"
	"hash/crc32"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
)

// A Glance reads the records as the last command left them. It takes no lock and starts no git.
type Glance struct {
	dir   *store.Dir
	index *index // loaded when first needed
}

// GlanceAt looks at the journal whose files are in dir.
func GlanceAt(dir *store.Dir) *Glance { return &Glance{dir: dir} }

// Stamp changes whenever the records do.
func (g *Glance) Stamp() string {
	saved, _ := g.dir.Read(manifestFile) // a clone with no records has none
	return fmt.Sprint(crc32.ChecksumIEEE(saved))
}

// Read returns the records under some keys, each once. Of a task it leaves out the notes,
// results and finished items, which no hook needs, and which may be most of it.
func (g *Glance) Read(keys ...IndexKey) ([]*record.Record, error) {
	if g.index == nil {
		g.index = loadIndex(g.dir)
	}
	entries, err := g.index.readMany(keys, func(s stored) bool {
		return !s.isOfTask() || !s.isAnyOf(record.KindNote, record.KindVerify, record.KindDone)
	})
	return recordsOf(entries), err
}
