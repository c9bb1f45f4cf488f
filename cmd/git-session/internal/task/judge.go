package task

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A Viewpoint is where a task is judged from.
type Viewpoint struct {
	// Sight is nil to take every record at its word.
	Sight    Sight
	Worktree string
	// Branch is the one whose code is seen, and Base the one that others are merged into.
	Branch, Base string
	// Failing says that the checks fail on this code.
	Failing bool
	// Reader is zero where nobody in particular is asking.
	Reader Reader
}

// A Reader is the session that asks. Holder stays the same when it ends and another follows.
type Reader struct{ Session, Holder string }

// IsAnothers reports whether a session other than the reader's has taken an item.
func (j *Judge) IsAnothers(item *Item) bool {
	taken := item.Taken
	return taken != nil && j.Reader.Holder != "" && taken.Item.Holder != j.Reader.Holder && taken.Session != j.Reader.Session
}

// A Judge says what still holds of a task's records. It is pure but for what it asks its
// [Sight], and remembers its answers.
type Judge struct {
	Viewpoint
	State *State

	findings map[*record.Record]finding
	sets     map[string]lineSet // by blob
	history  *past
}

// Judge returns the judge of the task from a viewpoint.
func (s *State) Judge(from Viewpoint) *Judge {
	return &Judge{Viewpoint: from, State: s, findings: make(map[*record.Record]finding), sets: make(map[string]lineSet)}
}

// AsRecorded returns a judge for whom nothing has changed since it was recorded.
func (s *State) AsRecorded() *Judge { return s.Judge(Viewpoint{}) }

// Of returns the judge of another task from the same viewpoint.
func (j *Judge) Of(other *State) *Judge { return other.Judge(j.Viewpoint) }

// IfFailing returns the judge for another outcome of the checks.
func (j *Judge) IfFailing(failing bool) *Judge {
	other := *j
	other.Failing = failing
	return &other
}

// Err returns the first failure to see something. The answers since then are void.
func (j *Judge) Err() error {
	if j.Sight == nil {
		return nil
	}
	return j.Sight.Err()
}

func (j *Judge) past(reach time.Time) *past {
	if commits := j.Sight.History(reach); j.history == nil || len(commits) != len(j.history.commits) {
		j.history = newPast(commits)
	}
	return j.history
}

// linesIn returns a file's lines and their pairs, or nil if it cannot be read.
func (j *Judge) linesIn(file record.File) lineSet {
	set, known := j.sets[file.Blob]
	if known {
		return set
	}
	if lines := j.Sight.Lines(file); !lines.Unreadable {
		set = make(lineSet, 2*len(lines.Hashes))
		if file.Blob != "" {
			set.add(lines.Hashes)
			set.add(lines.pairs())
		}
	}
	j.sets[file.Blob] = set
	return set
}

func (j *Judge) linesNow(path string) lineSet {
	return j.linesIn(record.File{Path: path, Blob: j.Sight.Blob(path)})
}

// A Standing is the answer to "is this item done?".
type Standing struct {
	State ItemState
	// Open says that the item is among those to work on.
	Open bool
	// Settled says that nothing about it stands in the way of closing the task.
	Settled bool
	finding
}

// Item judges an item against the code.
func (j *Judge) Item(item *Item) Standing {
	switch state := item.Recorded(); state {
	case Todo, Blocked, Skipped:
		return Standing{State: state, Open: state == Todo, Settled: state == Skipped}
	}
	s := Standing{State: Stale, finding: j.find(item)}
	switch s.Change {
	case Unbound, Same:
		s.State = Done
		s.Settled = true
	case Edited:
		s.Open = j.Failing
	case Gone:
		s.Open = !j.isHistory(item.Done)
		s.Settled = !s.Open
	}
	return s
}

// isHistory reports whether finished work is both merged and old, so that its removal was
// likely meant.
func (j *Judge) isHistory(done *record.Record) bool {
	isUnmerged := j.Base != "" && done.Branch != j.Base && j.Branch != j.Base
	return !isUnmerged && j.State.IsEarlier(done)
}

// Open returns the items to work on, with feedback first.
func (j *Judge) Open() []*Item {
	var feedback, others []*Item
	for _, item := range j.State.Items {
		switch {
		case !j.Item(item).Open:
		case item.Feedback:
			feedback = append(feedback, item)
		default:
			others = append(others, item)
		}
	}
	return append(feedback, others...)
}

// FirstOpen returns the item to work on: one that the reader has taken, else the one that a
// pause names, else the first of Open. It is never another's, and is nil if none is free.
func (j *Judge) FirstOpen() *Item {
	open := slices.DeleteFunc(j.Open(), j.IsAnothers)
	if i := slices.IndexFunc(open, func(item *Item) bool { return item.Taken != nil || item.Feedback }); i >= 0 && open[i].Taken != nil {
		return open[i]
	}
	if pause := j.State.Pause; pause != nil && slices.Contains(open, j.State.Item(pause.Key)) {
		return j.State.Item(pause.Key)
	}
	if len(open) == 0 {
		return nil
	}
	return open[0]
}

// Having returns the finished items whose change is so.
func (j *Judge) Having(change Change) []*Item {
	return slices.DeleteFunc(slices.Clone(j.State.Items), func(item *Item) bool { return j.Item(item).Change != change })
}

// Noted returns the ids of what a handoff now would have taken note of: the decisions in
// doubt, and the finished work that is gone.
func (j *Judge) Noted() (ids []string) {
	for _, d := range j.State.Decisions {
		if len(j.Doubts(d)) > 0 {
			ids = append(ids, record.Short(d.ID))
		}
	}
	for _, item := range j.Having(Gone) {
		ids = append(ids, record.Short(item.Done.ID))
	}
	return ids
}
