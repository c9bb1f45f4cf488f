// Package timeline tells what happened in a task, in order and without the bookkeeping. It is pure.
package timeline

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// A Kind says what happened.
type Kind string

// The things that a timeline tells of. Bookkeeping is not among them.
const (
	GoalSet     Kind = "goal"
	Finished    Kind = "done"
	Decided     Kind = "decided"
	Tried       Kind = "tried"
	Noted       Kind = "note"
	Committed   Kind = "commit"
	HandedOff   Kind = "handoff"
	Passed      Kind = "passed"
	CheckFailed Kind = "failed"
	Closed      Kind = "closed"
	Asked       Kind = "asked"
	Blocked     Kind = "blocked"
	Skipped     Kind = "skipped"
	Reopened    Kind = "reopened"
	Cautioned   Kind = "caution"
)

// An Event is one line of a task's timeline.
type Event struct {
	Kind   Kind      `json:"kind"`
	ID     string    `json:"id"`
	At     time.Time `json:"at"`
	Author string    `json:"author"`
	Email  string    `json:"email"`
	Text   string    `json:"text"`
	Detail string    `json:"detail"`
	// Flag says why it may no longer be true.
	Flag string `json:"flag"`
}

// Line gives the event in a line.
func (e Event) Line(withAuthor bool) string {
	line := text.Shorten(e.Text, 400)
	if e.Detail != "" {
		line += " (" + e.Detail + ")"
	}
	if e.Flag != "" {
		line += " [" + e.Flag + "]"
	}
	if withAuthor {
		line += " · " + e.Author
	}
	return line
}

// OfCommit returns the event of a commit.
func OfCommit(c task.Commit) Event {
	return Event{Kind: Committed, ID: c.ID, At: c.Authored, Author: c.Author, Email: c.Email, Text: c.Subject, Detail: record.Short(c.ID)}
}

// Arrange puts events in the order of their times, and those in the reader's zone.
func Arrange(events []Event, zone *time.Location) {
	for i := range events {
		events[i].At = events[i].At.In(zone)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
}

// Of returns what a task's records tell, less what was dropped or replaced.
// Of a run of results with one outcome, the first stands for all.
func Of(v *task.View, isWanted func(*record.Record) bool) []Event {
	events := []Event{}
	passed := make(map[string]bool) // by command
	for _, r := range v.State.Stored().Records {
		e := Event{ID: r.ID, At: r.At, Author: r.Who(), Email: r.Email(), Text: r.Text}
		if v.State.IsDropped(r.ID) || !isWanted(r) {
			continue
		}
		e.describe(v, r)
		if r.Result != nil {
			if before, hasRun := passed[r.Result.Command]; hasRun && before == r.Result.Passed() {
				continue
			}
			passed[r.Result.Command] = r.Result.Passed()
		}
		if e.Kind != "" {
			events = append(events, e)
		}
	}
	return events
}

// describe leaves the kind empty for a record that is no event.
func (e *Event) describe(v *task.View, r *record.Record) {
	switch r.Kind {
	case record.KindGoal:
		e.Kind = GoalSet
	case record.KindTried:
		e.ofLesson(Tried, v.Tried, r)
	case record.KindCaution:
		e.ofLesson(Cautioned, v.Cautions, r)
	case record.KindDecide, record.KindAnswer:
		e.ofLesson(Decided, v.Decisions, r)
	case record.KindNote:
		if r.Source == nil {
			e.Kind = Noted
		}
	case record.KindAsk:
		e.Kind = Asked
		e.Detail = entry.Detail(r)
	case record.KindDone, record.KindBlock, record.KindSkip, record.KindReopen:
		if !r.IsRecheck() && r.Source == nil {
			e.ofItem(v.Item(r.Key), r)
		}
	case record.KindHandoff:
		e.Kind = HandedOff
	case record.KindVerify:
		e.Kind = CheckFailed
		e.Text = r.Result.Command
		e.Detail = r.Result.Outcome()
		if r.Result.Passed() {
			e.Kind = Passed
			e.Detail = ""
		}
	case record.KindClose:
		if r == v.State.Closed {
			e.Kind = Closed
			e.Text = string(v.Phase)
			e.Detail = r.Reason
		}
	}
}

func (e *Event) ofLesson(kind Kind, standing []task.Lesson, r *record.Record) {
	if l := list.Find(standing, func(l task.Lesson) bool { return l.ID == r.ID }); l.Record != nil {
		e.Kind = kind
		e.Text = l.Statement
		e.Detail = entry.Detail(r)
		e.Flag = l.Flag()
	}
}

var itemEvents = map[record.Kind]Kind{
	record.KindDone:   Finished,
	record.KindBlock:  Blocked,
	record.KindSkip:   Skipped,
	record.KindReopen: Reopened,
}

// ofItem marks finished work that does not stand: reopened, undone, elsewhere or in doubt.
func (e *Event) ofItem(item *task.Standing, r *record.Record) {
	e.Kind = itemEvents[r.Kind]
	e.Detail = r.Reason
	switch {
	case e.Kind != Finished || item.CountsAsDone():
	case item.State == task.Stale:
		e.Flag = item.Flag()
	default:
		e.Flag = "no longer done"
	}
}
