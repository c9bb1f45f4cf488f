// Package timeline tells what happened in a task, in order and without the bookkeeping. It is pure.
package timeline

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/packet"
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

// Of returns what a task's records tell, less what was dropped, replaced or reopened.
// Of a run of results with one outcome, the first stands for all.
func Of(j *task.Judge, isWanted func(*record.Record) bool) []Event {
	events := []Event{}
	passed := make(map[string]bool) // by command
	for _, r := range j.State.Records {
		e := Event{ID: r.ID, At: r.At, Author: r.Who(), Email: r.Email(), Text: r.Text}
		if j.State.IsDropped(r.ID) || !isWanted(r) {
			continue
		}
		e.describe(j, r)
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
func (e *Event) describe(j *task.Judge, r *record.Record) {
	switch r.Kind {
	case record.KindGoal:
		e.Kind = GoalSet
	case record.KindTried:
		e.Kind = Tried
	case record.KindNote:
		if r.Source == nil {
			e.Kind = Noted
		}
	case record.KindDone:
		if item := j.State.Item(r.Key); !r.IsRecheck() && r.Source == nil && item.Recorded() == task.Done {
			e.Kind = Finished
			if standing := j.Item(item); standing.Change == task.Gone {
				e.Flag = packet.Undone
			}
		}
	case record.KindDecide, record.KindAnswer:
		if i := slices.IndexFunc(j.State.Decisions, func(d task.Decision) bool { return d.Record == r }); i >= 0 {
			e.Kind = Decided
			e.Text = j.State.Decisions[i].Statement()
			e.Detail = packet.Detail(r)
		}
	case record.KindHandoff:
		e.Kind = HandedOff
	case record.KindVerify:
		e.Kind = CheckFailed
		e.Text = r.Result.Command
		e.Detail = packet.Outcome(r.Result)
		if r.Result.Passed() {
			e.Kind = Passed
			e.Detail = ""
		}
	case record.KindClose:
		if r == j.State.Closed {
			e.Kind = Closed
			e.Text = string(j.Status())
			e.Detail = r.Reason
		}
	}
}
