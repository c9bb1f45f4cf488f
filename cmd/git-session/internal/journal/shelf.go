package journal

import (
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// A Shelf is a set of records that are read together.
type Shelf string

const (
	// Memory holds the remember and drop records of all tasks.
	Memory Shelf = "memory"
	// Unreadable holds a stand-in for each record that is carried but not
	// understood. Its Kind is Damaged or Newer, and its Text the reason.
	Unreadable Shelf = "unreadable"

	tombstones Shelf = "tombstones"
)

const (
	taskPrefix   = "task:"
	stepPrefix   = "step:"
	filePrefix   = "file:"
	commitPrefix = "commit:"
)

// The kinds of stand-in on the Unreadable shelf.
const (
	Damaged record.Kind = "damaged"
	Newer   record.Kind = "newer"
)

// Task is the shelf of all of one task's records.
func Task(name string) Shelf { return Shelf(taskPrefix + name) }

// Branch is the shelf of the bind records that name a branch.
func Branch(name string) Shelf { return Shelf("branch:" + name) }

// Step is the shelf of a once step, which is the same step in every task.
func Step(key string) Shelf { return Shelf(stepPrefix + key) }

// File is the shelf of the lessons, of all tasks, that are tied to a path.
func File(path string) Shelf { return Shelf(filePrefix + path) }

// Commit is the shelf of the lessons, finished items and closes that were recorded on a commit,
// or that cite it.
func Commit(id string) Shelf { return Shelf(commitPrefix + id) }

func (s Shelf) has(prefix string) bool { return strings.HasPrefix(string(s), prefix) }

func shelvesOf(r *record.Record) []Shelf {
	shelves := plainShelvesOf(r)
	if r.IsLesson() || r.Kind == record.KindDone || r.Kind == record.KindClose {
		shelves = append(shelves, Commit(r.Commit))
	}
	if !r.IsLesson() {
		return shelves
	}
	for _, path := range r.Ties() {
		shelves = append(shelves, File(path))
	}
	for _, e := range r.Evidence {
		if e.Kind == record.ByCommit && e.Ref != r.Commit {
			shelves = append(shelves, Commit(e.Ref))
		}
	}
	return shelves
}

func plainShelvesOf(r *record.Record) []Shelf {
	own := Task(r.Task)
	switch r.Kind {
	case Damaged, Newer:
		return []Shelf{Unreadable}
	case record.KindTombstone:
		return []Shelf{own, tombstones}
	case record.KindRemember, record.KindDrop:
		return []Shelf{own, Memory}
	case record.KindOnce:
		return []Shelf{own, Step(r.Key)}
	case record.KindBind:
		if r.Key != "" { // the branch's earlier name
			return []Shelf{own, Branch(r.Branch), Branch(r.Key)}
		}
		return []Shelf{own, Branch(r.Branch)}
	}
	return []Shelf{own}
}
