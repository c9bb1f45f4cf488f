package journal

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

const (
	indexDir     = "index"
	manifestFile = indexDir + "/manifest"
	bucketCount  = firstTieBucket + tieBuckets
	// The shelves of files and commits repeat records, and have buckets of their own.
	firstTieBucket = 256
	tieBuckets     = 128
	// smallBuckets are kept for the shelves that every command reads, so that those
	// reads do not grow with the history of other tasks.
	smallBuckets = 8
)

// indexVersion changes with the layout, and with the kinds that are understood.
var indexVersion = fmt.Sprint("4.", record.Format, ".", len(record.Kinds))

var errIndexDamaged = errors.New("the index is damaged")

// The index mirrors the records of one notes commit. Shelves are spread over a
// fixed number of bucket files that normally only grow. The manifest, replaced in
// one step, says how much of each is valid, so readers need no lock and writers
// no fsync: whatever a crash leaves either is ignored or fails its checksum.
type index struct {
	manifest
	dir     *local.Dir
	pending map[int][]byte // appended to buckets but not saved
	changed bool
	// cache is the largest bucket read so far, which is mostly the task's own.
	cache struct {
		extent  extent
		content string
	}
}

// An extent identifies the saved content of a bucket.
type extent struct {
	bucket int
	size   int64
	sum    uint32
}

type manifest struct {
	Version string      `json:"version"`
	Commit  gitnotes.ID `json:"commit"`
	// LocalLogSize is how much of the clone's own file Commit is known to hold.
	LocalLogSize int64 `json:"own_size"`
	Clock        int64 `json:"clock"`
	// Merged lists remote notes commits that Commit is known to hold.
	Merged []gitnotes.ID       `json:"merged"`
	Sizes  [bucketCount]int64  `json:"sizes"`
	Sums   [bucketCount]uint32 `json:"sums"`
}

func emptyIndex(dir *local.Dir) *index {
	return &index{manifest: manifest{Version: indexVersion}, dir: dir, pending: make(map[int][]byte)}
}

// loadIndex returns the saved index, or an empty one if that cannot be used.
func loadIndex(dir *local.Dir) *index {
	ix := emptyIndex(dir)
	if saved, err := local.Load[manifest](dir, manifestFile); err == nil && saved.Version == indexVersion {
		ix.manifest = saved
	}
	return ix
}

func bucketOf(shelf Shelf) int {
	hash := crc32.ChecksumIEEE([]byte(shelf))
	if shelf.isTie() {
		return firstTieBucket + int(hash%tieBuckets)
	}
	if shelf.isTask() || shelf.isStep() {
		return smallBuckets + int(hash%(firstTieBucket-smallBuckets))
	}
	return int(hash % smallBuckets)
}

func bucketFile(bucket int) string { return fmt.Sprintf("%s/%02x", indexDir, bucket) }

func (ix *index) add(e entry) error {
	data, err := e.encode()
	if err != nil {
		return err
	}
	for _, shelf := range shelvesOf(e.Record) {
		bucket := bucketOf(shelf)
		ix.pending[bucket] = appendString(appendString(ix.pending[bucket], string(shelf)), string(data))
	}
	ix.changed = true
	return nil
}

// reusing keeps what an earlier index has read of the buckets. Earlier may be nil.
func (ix *index) reusing(earlier *index) *index {
	if earlier != nil {
		ix.cache = earlier.cache
	}
	return ix
}

func (ix *index) content(bucket int) (string, error) {
	key := extent{bucket, ix.Sizes[bucket], ix.Sums[bucket]}
	saved := ix.cache.content
	if key != ix.cache.extent {
		var err error
		if saved, err = ix.readBucket(key); err != nil {
			return "", errIndexDamaged
		}
		if len(saved) > len(ix.cache.content) {
			ix.cache.extent = key
			ix.cache.content = saved
		}
	}
	return saved + string(ix.pending[bucket]), nil
}

func (ix *index) readBucket(e extent) (string, error) {
	if e.size <= 0 {
		return "", nil
	}
	file, err := ix.dir.Open(bucketFile(e.bucket))
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() < e.size {
		return "", errIndexDamaged
	}
	var content strings.Builder
	content.Grow(int(e.size))
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(io.MultiWriter(&content, sum), file, e.size); err != nil || sum.Sum32() != e.sum {
		return "", errIndexDamaged
	}
	return content.String(), nil
}

// each visits the encoded entries of a bucket.
func (ix *index) each(bucket int, visit func(shelf Shelf, data string)) error {
	content, err := ix.content(bucket)
	for in := (cursor{rest: content}); in.rest != ""; {
		shelf := in.string()
		data := in.string()
		if in.failed {
			return errIndexDamaged
		}
		visit(Shelf(shelf), data)
	}
	return err
}

func (ix *index) entries(bucket int, wanted func(shelf Shelf, data string) bool) ([]entry, error) {
	var encoded []string
	err := ix.each(bucket, func(shelf Shelf, data string) {
		if wanted(shelf, data) {
			encoded = append(encoded, data)
		}
	})
	entries := make([]entry, len(encoded))
	records := make([]record.Record, len(encoded))
	for i := 0; i < len(encoded) && err == nil; i++ {
		entries[i].Record = &records[i]
		err = entries[i].decode(encoded[i])
	}
	return entries, err
}

func (ix *index) read(shelf Shelf) ([]entry, error) {
	return ix.entries(bucketOf(shelf), func(s Shelf, _ string) bool { return s == shelf })
}

// readMany reads each bucket once, and returns each wanted entry once.
func (ix *index) readMany(shelves []Shelf, wanted func(shelf Shelf, data string) bool) (all []entry, err error) {
	asked := make(map[Shelf]bool)
	buckets := make(map[int]bool)
	for _, shelf := range shelves {
		asked[shelf] = true
		buckets[bucketOf(shelf)] = true
	}
	seen := make(map[string]bool)
	for _, bucket := range slices.Sorted(maps.Keys(buckets)) {
		entries, err := ix.entries(bucket, func(s Shelf, data string) bool {
			isNew := asked[s] && wanted(s, data) && !seen[peekID(data)]
			if isNew {
				seen[peekID(data)] = true
			}
			return isNew
		})
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

func (ix *index) scan(wanted func(Shelf) bool) ([]entry, error) {
	return ix.scanSome(func(s Shelf, _ string) bool { return wanted(s) })
}

func (ix *index) scanSome(wanted func(shelf Shelf, data string) bool) ([]entry, error) {
	var all []entry
	for bucket := range firstTieBucket {
		entries, err := ix.entries(bucket, wanted)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// remove takes out the records with these ids, but no tombstone, and returns them.
func (ix *index) remove(ids map[string]bool) ([]entry, error) {
	var removed []entry
	for bucket := range bucketCount {
		var kept []byte
		before := len(removed)
		err := ix.each(bucket, func(shelf Shelf, data string) {
			if ids[peekID(data)] {
				if e := (entry{Record: new(record.Record)}); e.decode(data) == nil && e.Kind != record.KindTombstone {
					removed = append(removed, e)
					return
				}
			}
			kept = appendString(appendString(kept, string(shelf)), data)
		})
		if err != nil {
			return nil, err
		}
		if len(removed) > before {
			ix.Sizes[bucket] = 0
			ix.Sums[bucket] = 0
			ix.pending[bucket] = kept
			ix.changed = true
		}
	}
	return removed, nil
}

// noteMerged remembers the latest few remote commits, one for each likely remote.
func (ix *index) noteMerged(commit gitnotes.ID) {
	if !slices.Contains(ix.Merged, commit) {
		ix.Merged = append(ix.Merged[max(0, len(ix.Merged)-7):], commit)
		ix.changed = true
	}
}

// save needs the journal's lock.
func (ix *index) save() error {
	if !ix.changed {
		return nil
	}
	if ix.Sizes == [bucketCount]int64{} { // an old bucket may hold a redacted record
		if err := ix.dir.Remove(indexDir); err != nil {
			return err
		}
	}
	for bucket, data := range ix.pending {
		if err := ix.appendToBucket(bucket, data); err != nil {
			return err
		}
		ix.Sizes[bucket] += int64(len(data))
		ix.Sums[bucket] = crc32.Update(ix.Sums[bucket], crc32.IEEETable, data)
		delete(ix.pending, bucket)
	}
	ix.changed = false
	return local.Save(ix.dir, manifestFile, &ix.manifest)
}

func (ix *index) appendToBucket(bucket int, data []byte) error {
	file, err := ix.dir.Create(bucketFile(bucket), os.O_WRONLY)
	if err != nil {
		return err
	}
	err = file.Truncate(ix.Sizes[bucket])
	if err == nil {
		_, err = file.WriteAt(data, ix.Sizes[bucket])
	}
	return errors.Join(err, file.Close())
}
