// Package journal stores records in git notes and keeps them there.
//
// Three things hold records. The notes ref is what is shared. The clone's own
// file holds what was written here; a record is acknowledged once it is in that
// file. The index makes reads independent of the size of the history, and is
// disposable. Every operation begins by bringing the three into agreement, which
// is also how the journal recovers from a crash or a rewound ref.
package journal

import (
	"context"
	"errors"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// Ref is the notes ref that holds everything shared.
const Ref = "refs/notes/session"

const (
	lockFile = "lock"
	// A writer has to wait its turn. A reader soon goes on without writing.
	writerPatience = time.Minute
	readerPatience = 2 * time.Second
)

// Options are what a journal needs from its user.
type Options struct {
	// Signature gives the author and time of a notes commit.
	Signature func() gitnotes.Signature
	// View renders a record for "git log --notes". Its first line ends the
	// paragraph's heading. An empty result leaves the record out.
	View func(*record.Record) string
	// Warn reports trouble that did not stop the operation.
	Warn func(message string)
	// Doing announces work that may take long, until done is called.
	Doing func(what string) (done func())
}

// A Journal is one clone's records. It is not safe for concurrent use, but any
// number of journals may work on one clone.
type Journal struct {
	Options
	repo  *git.Repository
	dir   *store.Dir
	disk  *gitnotes.Disk
	store *gitnotes.Store
	index *index // nil until the first read or write
	tip   gitnotes.ID
	// locked is true while this journal may change the clone's files.
	locked bool
}

// Open returns the journal of repo, whose files are in dir.
func Open(repo *git.Repository, dir *store.Dir, options Options) *Journal {
	disk := gitnotes.NewDisk(repo)
	return &Journal{Options: options, repo: repo, dir: dir, disk: disk, store: gitnotes.New(disk)}
}

// Close ends any git process that the journal started.
func (j *Journal) Close() error { return j.disk.Close() }

// Read returns the records under a key, in no order, as of the journal's first
// read or its latest write or fetch.
func (j *Journal) Read(ctx context.Context, key IndexKey) ([]*record.Record, error) {
	return j.read(ctx, func() ([]entry, error) { return j.index.read(key) })
}

// ReadMany is Read for several keys. It returns each record once.
func (j *Journal) ReadMany(ctx context.Context, keys ...IndexKey) ([]*record.Record, error) {
	return j.read(ctx, func() ([]entry, error) { return j.index.readMany(keys, func(stored) bool { return true }) })
}

// HasLessons reports whether any record is under the key of a file or a commit.
func (j *Journal) HasLessons(ctx context.Context) (bool, error) {
	if err := j.load(ctx); err != nil {
		return false, err
	}
	return slices.Max(j.index.Sizes[firstTieBucket:]) > 0 || len(j.index.pending) > 0, nil
}

// ReadSome is Read for the records whose kind and text satisfy keep. The others
// are not decoded.
func (j *Journal) ReadSome(ctx context.Context, key IndexKey, keep func(kind record.Kind, text string) bool) ([]*record.Record, error) {
	return j.read(ctx, func() ([]entry, error) {
		return j.index.entries([]int{bucketOf(key)}, func(s stored) bool {
			return s.isOn(key) && keep(record.Kind(s.field(kindField)), string(s.field(textField)))
		})
	})
}

// Has reports whether any record is under a key, without decoding them.
func (j *Journal) Has(ctx context.Context, key IndexKey) (found bool, err error) {
	_, err = j.read(ctx, func() ([]entry, error) {
		return nil, j.index.each(bucketOf(key), func(s stored) { found = found || s.isOn(key) })
	})
	return found, err
}

// All returns the records of every task, in order.
func (j *Journal) All(ctx context.Context) ([]*record.Record, error) {
	records, err := j.read(ctx, func() ([]entry, error) { return j.index.scan(stored.isOfTask) })
	slices.SortFunc(records, record.Compare)
	return records, err
}

// ByTask returns the records of each task that has any, in no order.
func (j *Journal) ByTask(ctx context.Context) ([][]*record.Record, error) {
	records, err := j.read(ctx, func() ([]entry, error) { return j.index.scan(stored.isOfTask) })
	return byTask(records), err
}

// Outlines is ByTask for a reader who shows no notes. It has enough of them to tell who was at
// work, where and when.
func (j *Journal) Outlines(ctx context.Context) ([][]*record.Record, error) {
	records, err := j.read(ctx, func() ([]entry, error) { return j.index.outline(plainBuckets(), stored.isOfTask) })
	return byTask(records), err
}

// Outline is Outlines for one key.
func (j *Journal) Outline(ctx context.Context, key IndexKey) ([]*record.Record, error) {
	return j.read(ctx, func() ([]entry, error) {
		return j.index.outline([]int{bucketOf(key)}, func(s stored) bool { return s.isOn(key) })
	})
}

func byTask(records []*record.Record) (tasks [][]*record.Record) {
	places := make(map[string]int)
	for _, r := range records {
		place, known := places[r.Task]
		if !known {
			place = len(tasks)
			places[r.Task] = place
			tasks = append(tasks, nil)
		}
		tasks[place] = append(tasks[place], r)
	}
	return tasks
}

// OfKinds returns the records of some kinds in all tasks, in order. The others are not decoded.
func (j *Journal) OfKinds(ctx context.Context, kinds ...record.Kind) ([]*record.Record, error) {
	records, err := j.read(ctx, func() ([]entry, error) {
		return j.index.scan(func(s stored) bool { return s.isOfTask() && s.isAnyOf(kinds...) })
	})
	slices.SortFunc(records, record.Compare)
	return records, err
}

func (j *Journal) read(ctx context.Context, fromIndex func() ([]entry, error)) ([]*record.Record, error) {
	if err := j.load(ctx); err != nil {
		return nil, err
	}
	entries, err := fromIndex()
	if errors.Is(err, errIndexDamaged) && !j.locked {
		err = j.asReader(ctx, func() error {
			entries, err = fromIndex()
			return err
		})
	}
	return recordsOf(entries), err
}

// load loads the index, once. In the usual case, where nothing has happened
// behind its back, that takes no lock and no process.
func (j *Journal) load(ctx context.Context) (err error) {
	if j.index != nil {
		return nil
	}
	if j.tip, err = j.store.Tip(ctx, Ref); err != nil {
		return err
	}
	j.index = loadIndex(j.dir)
	if j.index.Commit == j.tip && j.index.LocalLogSize == j.localLogSize() {
		return nil
	}
	return j.asReader(ctx, func() error { return nil })
}

// asReader catches up and calls then. If the lock or the disk is not to be had,
// it catches up in memory.
func (j *Journal) asReader(ctx context.Context, then func() error) error {
	if unlock, err := j.lock(ctx, readerPatience); err == nil {
		defer unlock()
	}
	return j.transact(ctx, "Restore records", func(*edit) error { return then() })
}

// asWriter catches up and calls change, under the lock. Change may be called again
// if it finds the index damaged, and must not run a check, a hook or the network.
func (j *Journal) asWriter(ctx context.Context, message string, change func(*edit) error) error {
	unlock, err := j.lock(ctx, writerPatience)
	if err != nil {
		return err
	}
	defer unlock()
	return j.transact(ctx, message, change)
}

func (j *Journal) lock(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	release, err := j.dir.Lock(ctx, lockFile)
	if err != nil {
		return nil, err
	}
	j.locked = true
	return func() {
		j.locked = false
		release()
	}, nil
}
