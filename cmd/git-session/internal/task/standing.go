package task

import (
	"reflect"
	"strconv"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// The words that mark finished work which does not simply stand.
const (
	Undone      = "UNDONE"
	NotDoneHere = "not done here"
	ToRecheck   = "to recheck"
	OnNoFile    = "rests on no file"
)

// A Standing is an item with the answer to "is it done?".
type Standing struct {
	*Item
	State ItemState
	finding
	// Open says that it is among those to work on.
	Open bool
	// Settled says that nothing about it stands in the way of closing the task.
	Settled bool
	// IsOld says that it was finished so long ago, and merged, that its removal was likely meant.
	IsOld bool
	// IsAnothers says that a session other than the reader's has taken it.
	IsAnothers bool
	// IsCriterion says that the brief lists it under acceptance.
	IsCriterion bool
	// PassConfirms says that it was edited, and that the checks have seen all of its files.
	PassConfirms bool
}

// Item judges an item against the code.
func (j *Judge) Item(item *Item) *Standing {
	s := &Standing{Item: item, State: item.Recorded()}
	s.IsAnothers = item.Taken != nil && !j.Reader.Holds(item.Taken)
	if s.State != Done {
		s.Open = s.State == Todo
		s.Settled = s.State == Skipped
		return s
	}
	s.finding = j.find(item)
	s.IsOld = j.isOld(item.Done)
	switch s.Change {
	case Edited:
		s.State = Stale
		s.Open = j.isFailing()
	case Absent:
		s.State = Stale
	case Gone:
		s.State = Stale
		s.Open = !s.IsOld
		s.Settled = s.IsOld
	default:
		s.Settled = true
	}
	return s
}

func (j *Judge) isOld(done *record.Record) bool {
	isUnmerged := j.Base != "" && done.Branch != j.Base && j.Basis.Branch != j.Base
	return !isUnmerged && j.State.IsEarlier(done)
}

// Text returns the item's words.
func (i *Item) Text() string { return i.First.Text }

// CountsAsDone is true also of an item that only waits to be rechecked.
func (s *Standing) CountsAsDone() bool {
	if s.Change == Edited {
		return !s.Open
	}
	return s.State == Done
}

// FailsStrictly reports whether the item stops the gate for CI: it is open feedback, or
// finished work that the commit lacks. A shallow clone cannot tell gone from absent.
func (s *Standing) FailsStrictly() bool {
	if s.Change == Gone || s.Change == Absent {
		return !s.IsOld
	}
	return s.Feedback && s.State == Todo
}

// Flag returns the mark of a finished item, if it needs one.
func (s *Standing) Flag() string {
	switch s.Change {
	case Unbound:
		return OnNoFile
	case Edited:
		return ToRecheck
	case Gone:
		return Undone
	case Absent:
		return NotDoneHere
	}
	return ""
}

// Describe says in a few words where an unsettled item stands, and why.
func (s *Standing) Describe() string {
	switch s.State {
	case Todo:
		return "to do"
	case Stale:
		return s.Flag() + " (" + s.Why() + ")"
	}
	return string(s.State)
}

// Why says what happened to a stale item's change.
func (s *Standing) Why() string {
	switch {
	case s.Change == Gone && s.Cause == nil:
		return s.Loss.words() + " is in no branch, stash or snapshot"
	case s.Change == Gone:
		return s.Loss.words() + " was taken out" + causeWords(s.Cause) + authorWords(s.Cause)
	case s.Change == Absent:
		return s.Place.String()
	case s.Change != Edited:
		return ""
	case s.Loss.IsRewrite:
		return "its lines were rewritten" + causeWords(s.Cause) + authorWords(s.Cause)
	case s.Loss.Path != "":
		return "what it did to " + s.Loss.Path + " was taken out" + causeWords(s.Cause) + authorWords(s.Cause)
	case len(s.Differing) == 0:
		return "the code has changed"
	}
	words := s.Differing[0] + " changed"
	if s.Fate != nil {
		words = s.Fate.String()
	}
	words += causeWords(s.Cause)
	if len(s.Differing) > 1 {
		return words + "; also " + text.List(s.Differing[1:])
	}
	return words
}

func (l Loss) words() string {
	if l.Commit == "" {
		return "its change"
	}
	return "its change of " + record.Short(l.Commit)
}

func authorWords(cause *Commit) string {
	if cause == nil || cause.ID == "" {
		return ""
	}
	return ", by " + text.Shorten(text.OneLine(text.Clean(cause.Author)), 40)
}

// SharesWork reports whether two items were ticked off with no change between them.
func (s *Standing) SharesWork(other *Standing) bool {
	return s.Done.Sketch != nil && reflect.DeepEqual(s.Done.Sketch, other.Done.Sketch)
}

func causeWords(cause *Commit) string {
	switch {
	case cause == nil:
		return ""
	case cause.ID == "":
		return " in an uncommitted edit"
	}
	return " in " + cause.Name()
}

// Quoted lists items by their words.
func Quoted(items []*Standing) string {
	return text.List(list.Map(items, func(s *Standing) string { return strconv.Quote(text.Shorten(text.OneLine(s.Text()), 60)) }))
}
