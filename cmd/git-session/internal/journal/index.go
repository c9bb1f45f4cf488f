package journal

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes"
)

const (
	indexDir     = "index"
	manifestFile = indexDir + "/manifest"
	bucketCount  = firstTieBucket + fileBuckets + commitBuckets
	// The keys of files and commits repeat records, and have buckets of their own.
	firstTieBucket = 256
	fileBuckets    = 128
	commitBuckets  = 32
	// smallBuckets are kept for the keys that every command reads, so that those
	// reads do not grow with the history of other tasks.
	smallBuckets = 8
)

// indexVersion changes with the layout, and with the kinds that are understood.
var indexVersion = fmt.Sprint("5.", record.Format, ".", len(record.Kinds))

var errIndexDamaged = errors.New("the index is damaged")

// The index mirrors the records of one notes commit. Keys are spread over a
// fixed number of bucket files that normally only grow. The manifest, replaced in
// one step, says how much of each is valid, so readers need no lock and writers
// no fsync: whatever a crash leaves either is ignored or fails its checksum.
type index struct {
	manifest
	dir     *store.Dir
	pending map[int][]byte // appended to buckets but not saved
	changed bool
	// buffer holds the bucket that was read last. Only the wanted entries are copied out of it.
	buffer struct {
		extent  extent
		content []byte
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
	Merged []gitnotes.ID  `json:"merged"`
	Sizes  column[int64]  `json:"sizes"`
	Sums   column[uint32] `json:"sums"`
}

// A column has a number for each bucket. As a list in JSON, it would cost a write 0.6 ms.
type column[T int64 | uint32] [bucketCount]T

func (c *column[T]) MarshalText() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, c[:])
	return base64.StdEncoding.AppendEncode(nil, data), err
}

func (c *column[T]) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err == nil {
		_, err = binary.Decode(data, binary.LittleEndian, c[:])
	}
	return err
}

func emptyIndex(dir *store.Dir) *index {
	return &index{manifest: manifest{Version: indexVersion}, dir: dir, pending: make(map[int][]byte)}
}

// loadIndex returns the saved index, or an empty one if that cannot be used.
func loadIndex(dir *store.Dir) *index {
	ix := emptyIndex(dir)
	if saved, err := store.ReadJSON[manifest](dir, manifestFile); err == nil && saved.Version == indexVersion {
		ix.manifest = saved
	}
	return ix
}

func bucketOf(key IndexKey) int {
	hash := crc32.ChecksumIEEE([]byte(key))
	switch {
	case key.has(filePrefix):
		return firstTieBucket + int(hash%fileBuckets)
	case key.has(commitPrefix):
		return firstTieBucket + fileBuckets + int(hash%commitBuckets)
	case key.has(taskPrefix) || key.has(stepPrefix):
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
	for _, key := range keysOf(e.Record) {
		bucket := bucketOf(key)
		ix.pending[bucket] = appendString(appendString(ix.pending[bucket], key), data)
	}
	ix.changed = true
	return nil
}

// reusing keeps what an earlier index has read of the buckets. Earlier may be nil.
func (ix *index) reusing(earlier *index) *index {
	if earlier != nil {
		ix.buffer = earlier.buffer
	}
	return ix
}

// content is valid until the next call.
func (ix *index) content(bucket int) ([]byte, error) {
	if saved := (extent{bucket, ix.Sizes[bucket], ix.Sums[bucket]}); saved != ix.buffer.extent {
		ix.buffer.extent = extent{bucket: -1}
		if err := ix.readBucket(saved); err != nil {
			return nil, errIndexDamaged
		}
		ix.buffer.extent = saved
	}
	return append(ix.buffer.content, ix.pending[bucket]...), nil
}

func (ix *index) readBucket(e extent) error {
	ix.buffer.content = ix.buffer.content[:0]
	if e.size <= 0 {
		return nil
	}
	file, err := ix.dir.Open(bucketFile(e.bucket))
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() < e.size {
		return errIndexDamaged
	}
	if int(e.size) > cap(ix.buffer.content) {
		ix.buffer.content = make([]byte, max(int(e.size), 2*cap(ix.buffer.content)))
	}
	ix.buffer.content = ix.buffer.content[:e.size]
	if _, err := io.ReadFull(file, ix.buffer.content); err != nil || crc32.ChecksumIEEE(ix.buffer.content) != e.sum {
		return errIndexDamaged
	}
	return nil
}

// remove takes out the records with these ids, but no tombstone, and returns them.
func (ix *index) remove(ids map[string]bool) ([]entry, error) {
	var removed []entry
	for bucket := range bucketCount {
		var kept []byte
		before := len(removed)
		err := ix.each(bucket, func(s stored) {
			if ids[string(s.field(idField))] {
				if e := (entry{Record: new(record.Record)}); e.decode(string(s.data)) == nil && e.Kind != record.KindTombstone {
					removed = append(removed, e)
					return
				}
			}
			kept = appendString(appendString(kept, s.key), s.data)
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
	if ix.Sizes == (column[int64]{}) { // an old bucket may hold a redacted record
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
	return store.WriteJSON(ix.dir, manifestFile, &ix.manifest)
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
