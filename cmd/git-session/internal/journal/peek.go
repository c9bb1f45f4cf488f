package journal

import (
	"fmt"
	"hash/crc32"
	"slices"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
)

// Stamp changes whenever the clone's records do.
func Stamp(dir *local.Dir) string {
	saved, _ := dir.Read(manifestFile) // a clone with no records has none
	return fmt.Sprint(crc32.ChecksumIEEE(saved))
}

// Peek returns a shelf's records of some kinds, as the last command left them. It takes no
// lock and starts no git, so an index that is missing or damaged gives none.
func Peek(dir *local.Dir, shelf Shelf, kinds ...record.Kind) []*record.Record {
	entries, err := loadIndex(dir).entries(bucketOf(shelf), func(s Shelf, data string) bool {
		kind, _ := peek(data)
		return s == shelf && slices.Contains(kinds, kind)
	})
	if err != nil {
		return nil
	}
	return recordsOf(entries)
}
