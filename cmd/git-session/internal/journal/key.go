package journal

import (
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// An IndexKey names a set of records that are read together.
type IndexKey string

const (
	// Memory holds the remember and drop records of all tasks.
	Memory IndexKey = "memory"
	// Unreadable holds a stand-in for each record that is carried but not
	// understood. Its Kind is Damaged or Newer, and its Text the reason.
	Unreadable IndexKey = "unreadable"

	tombstones IndexKey = "tombstones"
)

const (
	taskPrefix   = "task:"
	stepPrefix   = "step:"
	filePrefix   = "file:"
	commitPrefix = "commit:"
)

// The kinds of stand-in under the key Unreadable.
const (
	Damaged record.Kind = "damaged"
	Newer   record.Kind = "newer"
)

// Task is the key of all of one task's records.
func Task(name string) IndexKey { return IndexKey(taskPrefix + name) }

// Branch is the key of the bind records that name a branch.
func Branch(name string) IndexKey { return IndexKey("branch:" + name) }

// Step is the key of a once step, which is the same step in every task.
func Step(key string) IndexKey { return IndexKey(stepPrefix + key) }

// File is the key of the lessons, of all tasks, that are tied to a path.
func File(path string) IndexKey { return IndexKey(filePrefix + path) }

// Commit is the key of the lessons, finished items and closes that were recorded on a commit,
// or that cite it.
func Commit(id string) IndexKey { return IndexKey(commitPrefix + id) }

func (s IndexKey) has(prefix string) bool { return strings.HasPrefix(string(s), prefix) }

func keysOf(r *record.Record) []IndexKey {
	keys := plainKeysOf(r)
	if r.IsLesson() || r.Kind == record.KindDone || r.Kind == record.KindClose {
		keys = append(keys, Commit(r.Commit))
	}
	if !r.IsLesson() {
		return keys
	}
	for _, path := range r.Ties() {
		keys = append(keys, File(path))
	}
	for _, e := range r.Evidence {
		if e.Kind == record.ByCommit && e.Ref != r.Commit {
			keys = append(keys, Commit(e.Ref))
		}
	}
	return keys
}

func plainKeysOf(r *record.Record) []IndexKey {
	own := Task(r.Task)
	switch r.Kind {
	case Damaged, Newer:
		return []IndexKey{Unreadable}
	case record.KindTombstone:
		return []IndexKey{own, tombstones}
	case record.KindRemember, record.KindDrop:
		return []IndexKey{own, Memory}
	case record.KindOnce:
		return []IndexKey{own, Step(r.Key)}
	case record.KindBind:
		if r.Key != "" { // the branch's earlier name
			return []IndexKey{own, Branch(r.Branch), Branch(r.Key)}
		}
		return []IndexKey{own, Branch(r.Branch)}
	}
	return []IndexKey{own}
}
