package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// A Status is where a task stands.
type Status string

// The states of a task.
const (
	StatusNew        Status = "new"
	StatusInProgress Status = "in-progress"
	StatusBlocked    Status = "blocked"
	StatusReady      Status = "ready-for-handoff"
	StatusDone       Status = "done"
	StatusAbandoned  Status = "abandoned"
)

// IsClosed reports whether the task was finished or given up.
func (s Status) IsClosed() bool { return s == StatusDone || s == StatusAbandoned }

// Status says where the task stands. It is ready for handoff while a finished
// handoff covers all the recorded work.
func (j *Judge) Status() Status {
	s := j.State
	isBlocked := func(i *Item) bool { return i.Recorded() == Blocked }
	switch {
	case s.Closed != nil && s.Closed.Reason != "":
		return StatusAbandoned
	case s.Closed != nil:
		return StatusDone
	case s.IsEmpty():
		return StatusNew
	case slices.ContainsFunc(s.Questions, (*Question).IsBlocking),
		slices.ContainsFunc(s.Items, isBlocked) && len(j.Open()) == 0:
		return StatusBlocked
	case s.End != nil && len(s.SinceHandoff) == 0 && s.Pause == nil:
		return StatusReady
	}
	return StatusInProgress
}

// Reopened returns the record that makes a closed task go on.
func Reopened() record.Record { return record.Record{Kind: record.KindResume, Text: "reopened"} }

// GoingOn returns the record that ends a pause.
func GoingOn() record.Record {
	return record.Record{Kind: record.KindResume, Text: "going on after the pause"}
}
