// Package entry is a record as it is shown, in results, logs and the packet. It is pure.
//
// Scripts and templates are written against these JSON names. Add to them; never change one.
package entry

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// An Entry is a record, or one line of it, as it is shown.
type Entry struct {
	ID     string    `json:"id"`
	Kind   string    `json:"kind"`
	Text   string    `json:"text"`
	Author string    `json:"author"`
	At     time.Time `json:"at"`
	Ago    string    `json:"ago"`
	// Detail says in words what else the record holds, such as its evidence.
	Detail string `json:"detail,omitempty"`
	// Flag says why the text may no longer be true.
	Flag string `json:"flag,omitempty"`
	// State is that of an acceptance criterion, as for an item.
	State string `json:"state,omitempty"`
	// Task is set on inherited entries and in the log.
	Task string `json:"task,omitempty"`
	// File is the one in play that a related entry is tied to.
	File string `json:"file,omitempty"`
	// Key is the id of the item, or the name of the check, that it is about.
	Key string `json:"key,omitempty"`
	// Awaited marks a question that holds up the task.
	Awaited bool `json:"awaited,omitempty"`
	// Met marks a criterion that counts as done, and Criterion an item that is one.
	Met       bool `json:"met,omitempty"`
	Criterion bool `json:"criterion,omitempty"`
	// Ruling marks a decision that a person stands behind.
	Ruling bool `json:"ruling,omitempty"`
	// New marks a teammate's decision that the reader may not know.
	New bool `json:"new,omitempty"`
	// Earlier marks one that the text of a long task only counts.
	Earlier bool `json:"earlier,omitempty"`
	// Copied marks one that was taken from a handoff's block, whose text holds its detail.
	Copied bool `json:"copied,omitempty"`
	*Stored
}

// Stored is the rest of a record. The log has it, and the packet does not.
type Stored struct {
	Email      string   `json:"email,omitempty"`
	Agent      string   `json:"agent,omitempty"`
	Session    string   `json:"session,omitempty"`
	Branch     string   `json:"branch,omitempty"`
	Commit     string   `json:"commit,omitempty"`
	Supersedes []string `json:"supersedes,omitempty"`
	record.Body
}

// Of returns the entry that the packet shows for a record.
func Of(r *record.Record, now time.Time) Entry {
	e := Entry{ID: r.ID, Kind: string(r.Kind), Text: r.Text, Author: r.Who(), At: r.At, Ago: text.Ago(r.At, now), Detail: Detail(r)}
	if r.Kind.IsItem() {
		e.Key = r.Key
	}
	if r.Source != nil {
		e.Copied = r.Source.Handoff != ""
	}
	return e
}

// Whole returns the entry that holds all of a record.
func Whole(r *record.Record, now time.Time) Entry {
	e := Of(r, now)
	e.Task = r.Task
	e.Key = r.Key
	if r.Kind == record.KindDecide && slices.Contains(r.Supersedes, r.Target) {
		e.Detail += "; replaces " + record.Short(r.Target)
	}
	e.Stored = &Stored{r.Email(), r.Agent, r.Session, r.Branch, r.Commit, r.Supersedes, r.Body}
	return e
}

// WholeList is Whole for a list. It never returns nil.
func WholeList(records []*record.Record, now time.Time) []Entry {
	return list.Map(records, func(r *record.Record) Entry { return Whole(r, now) })
}

// Detail gives what qualifies a record's text: its reason, evidence, source and cost.
func Detail(r *record.Record) string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(r.Reason != "", r.Reason)
	if r.Source != nil && r.Kind != record.KindDrop {
		add(true, r.Source.Quotation())
	} else if len(r.Evidence) > 0 {
		add(true, evidence(r))
	}
	add(len(r.Evidence) == 0 && (r.Kind == record.KindDecide || r.Kind == record.KindAnswer), "proposed, with no evidence")
	if q := r.Question; q != nil {
		add(q.Blocking, "blocking")
		add(q.Scope, "changes the scope")
		add(len(q.Options) > 0, "options: "+strings.Join(q.Options, " / "))
	}
	if r.Cost != nil {
		add(true, "cost "+r.Cost.String())
	}
	if item := r.Item; item != nil {
		add(item.Feedback, "feedback")
		add(item.Released, "given back")
		add(item.Manual, "checked by hand")
		add(item.Confirmed, "confirmed by a passing check")
	}
	return strings.Join(parts, "; ")
}

func evidence(r *record.Record) string {
	return strings.Join(list.Map(r.Evidence, func(e record.Evidence) string {
		switch e.Kind {
		case record.ByVerify:
			return "evidence: a passing verify"
		case record.ByCommit:
			return "evidence: commit " + record.Short(e.Ref)
		case record.ByPerson:
			return ruling(e.Ref, r)
		}
		return "evidence: " + strings.TrimSuffix(e.Ref+":"+e.Lines, ":")
	}), "; ")
}

// ruling names a person once, even if they reported their own.
func ruling(person string, r *record.Record) string {
	reporter := r.Who()
	if name, _, _ := strings.Cut(r.Author, " <"); strings.EqualFold(person, name) || strings.EqualFold(person, r.Email()) {
		reporter = r.Agent
	}
	if reporter == "" {
		return "ruled by " + person
	}
	return "ruled by " + person + ", as reported by " + reporter
}

// OfQuestion returns the entry of an open question, with what was answered so far.
func OfQuestion(q *task.Question, now time.Time) Entry {
	e := Of(q.Record, now)
	e.Awaited = q.IsBlocking()
	switch {
	case q.IsRuled():
		e.Detail = fmt.Sprintf("answered %q, and decided once the brief is revised", q.Answer.Text)
	case q.Answer != nil:
		e.Detail = strings.TrimPrefix(fmt.Sprintf("%s; %s proposes %q, with no evidence", e.Detail, q.Answer.Who(), q.Answer.Text), "; ")
	}
	return e
}

// List is Of for a list. It never returns nil.
func List(records []*record.Record, now time.Time) []Entry {
	return list.Map(records, func(r *record.Record) Entry { return Of(r, now) })
}

// OfLesson returns the entry of a lesson, whose flag says why it may no longer be true.
func OfLesson(l task.Lesson, now time.Time) Entry {
	e := Of(l.Record, now)
	e.Text = l.Statement
	e.Ruling = l.IsRuling
	e.Flag = l.Flag()
	return e
}

// LessonLine gives a lesson in a line, for a reader who knows which file it is about.
func (e Entry) LessonLine(limit int) string {
	verb := e.Kind
	if verb == string(record.KindDecide) || verb == string(record.KindAnswer) {
		verb = "decided"
	}
	line := verb + ": " + text.Shorten(text.OneLine(e.Text), limit)
	if e.Flag != "" {
		line += " [" + e.Flag + "]"
	}
	return line
}
