package journal

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// A stored is an entry as its bucket has it. It is valid only during a visit.
type stored struct{ key, data []byte }

func (s stored) isOn(key IndexKey) bool { return string(s.key) == string(key) }

func (s stored) isOfTask() bool { return bytes.HasPrefix(s.key, []byte(taskPrefix)) }

func (s stored) isAnyOf(kinds ...record.Kind) bool {
	kind := s.field(kindField)
	return slices.ContainsFunc(kinds, func(wanted record.Kind) bool { return string(kind) == string(wanted) })
}

// each visits the entries of a bucket.
func (ix *index) each(bucket int, visit func(stored)) error {
	content, err := ix.content(bucket)
	for in := (cursor[[]byte]{rest: content}); len(in.rest) > 0; {
		s := stored{key: in.string(), data: in.string()}
		if in.failed {
			return errIndexDamaged
		}
		visit(s)
	}
	return err
}

// entries decodes those of some buckets that are wanted.
func (ix *index) entries(buckets []int, wanted func(stored) bool) (all []entry, err error) {
	var picked []stored
	for _, bucket := range buckets {
		picked = picked[:0]
		err := ix.each(bucket, func(s stored) {
			if wanted(s) {
				picked = append(picked, s)
			}
		})
		if err != nil {
			return nil, err
		}
		if all, err = appendDecoded(all, picked); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// appendDecoded makes one string and one list of records for all.
func appendDecoded(to []entry, picked []stored) ([]entry, error) {
	size := 0
	for _, s := range picked {
		size += len(s.data)
	}
	var copies strings.Builder
	copies.Grow(size)
	records := make([]record.Record, len(picked))
	to = slices.Grow(to, len(picked))
	for i, s := range picked {
		start := copies.Len()
		copies.Write(s.data)
		to = append(to, entry{Record: &records[i]})
		if err := to[len(to)-1].decode(copies.String()[start:]); err != nil {
			return nil, err
		}
	}
	return to, nil
}

func (ix *index) read(key IndexKey) ([]entry, error) {
	return ix.entries([]int{bucketOf(key)}, func(s stored) bool { return s.isOn(key) })
}

// readMany reads each bucket once, and returns each wanted entry once.
func (ix *index) readMany(keys []IndexKey, wanted func(stored) bool) ([]entry, error) {
	asked := make(map[IndexKey]bool)
	buckets := make(map[int]bool)
	for _, key := range keys {
		asked[key] = true
		buckets[bucketOf(key)] = true
	}
	seen := make(map[string]bool)
	return ix.entries(slices.Sorted(maps.Keys(buckets)), func(s stored) bool {
		isNew := asked[IndexKey(s.key)] && wanted(s) && !seen[string(s.field(idField))]
		if isNew {
			seen[string(s.field(idField))] = true
		}
		return isNew
	})
}

// scan looks at every key but those of files and commits.
func (ix *index) scan(wanted func(stored) bool) ([]entry, error) {
	return ix.entries(plainBuckets(), wanted)
}

func plainBuckets() []int {
	buckets := make([]int, firstTieBucket)
	for i := range buckets {
		buckets[i] = i
	}
	return buckets
}

// outline is entries, with only the first and the last of the plain notes that one
// session wrote on one commit. Those two tell all that the others do of who was at work, and where.
func (ix *index) outline(buckets []int, wanted func(stored) bool) (all []entry, err error) {
	type span struct {
		first, last           stored
		firstClock, lastClock uint64
	}
	var picked []stored
	spans := make(map[string]*span)
	for _, bucket := range buckets {
		picked = picked[:0]
		clear(spans)
		err := ix.each(bucket, func(s stored) {
			if !wanted(s) {
				return
			}
			stamp, clock, isPlain := s.stamp()
			switch known := spans[string(stamp)]; {
			case !isPlain || !s.isAnyOf(record.KindNote):
				picked = append(picked, s)
			case known == nil:
				spans[string(stamp)] = &span{s, s, clock, clock}
			case clock < known.firstClock:
				known.first = s
				known.firstClock = clock
			case clock > known.lastClock:
				known.last = s
				known.lastClock = clock
			}
		})
		for _, notes := range spans {
			picked = append(picked, notes.first)
			if notes.lastClock > notes.firstClock {
				picked = append(picked, notes.last)
			}
		}
		if err == nil {
			all, err = appendDecoded(all, picked)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
