// Package dialogue words agents' conversations: as a list, or whole. It is pure.
package dialogue

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A List is the result of trail.
type List struct {
	Conversations []Row `json:"conversations"`
	// IsOff says that none are kept, and Words what was searched for.
	IsOff bool   `json:"-"`
	Words string `json:"-"`
}

// A Row is one conversation.
type Row struct {
	ID       string                `json:"id"`
	Agent    string                `json:"agent"`
	Activity conversation.Activity `json:"activity" enum:"working,waiting,ended,interrupted,rate-limit,error,unknown"`
	At       time.Time             `json:"at"`
	Task     string                `json:"task"`
	Branch   string                `json:"branch"`
	Worktree string                `json:"worktree"`
	// Resume is the client's own command that goes on with it.
	Resume string `json:"resume"`
	// Topic is the start of the user's first message.
	Topic    string `json:"topic"`
	Messages int    `json:"messages"`
	// Events are there if the conversation was named, or holds the words that were searched for.
	Events []Event `json:"events,omitempty"`

	shortID string
	state   string
}

// An Event is something that was said or done.
type Event struct {
	At       time.Time         `json:"at"`
	Kind     conversation.Kind `json:"kind" enum:"prompt,reply,summary,plan,step,edit,command,commit,status,exit,clear,handoff,gap"`
	Text     string            `json:"text"`
	ExitCode *int              `json:"exit_code,omitempty"`
}

// RowOf leaves the task, the worktree and the command to its caller.
func RowOf(c *conversation.Conversation, now time.Time) Row {
	row := Row{
		ID:       c.ID,
		Agent:    c.Agent,
		Activity: c.Activity,
		At:       c.At.Truncate(time.Second),
		Branch:   strings.TrimPrefix(c.Home().Branch, conversation.AnyBranch),
		Messages: len(c.Messages),
		shortID:  c.ShortID(),
		state:    c.Describe(now),
	}
	if len(c.Messages) > 0 {
		row.Topic = text.Shorten(text.OneLine(c.Messages[0].Text), 100)
	}
	return row
}

// Events returns those of a log that are worth reading, and that hold all of some words if any are given.
func Events(log []conversation.Event, words string) (events []Event) {
	for _, e := range conversation.InOrder(log) {
		shown := Event{At: e.At.Truncate(time.Second), Kind: e.Kind, Text: textOf(e), ExitCode: e.ExitCode}
		isRepeat := len(events) > 0 && e.Kind == conversation.Edit && events[len(events)-1].Text == shown.Text
		isWanted := words == "" || text.HasWords(shown.Text, words)
		if shown.Text != "" && isWanted && !isRepeat {
			events = append(events, shown)
		}
	}
	return events
}

func textOf(e conversation.Event) string {
	switch e.Kind {
	case conversation.Edit:
		return strings.Join(e.Files, ", ")
	case conversation.Plan, conversation.Step:
		steps := list.Map(e.Steps, func(step conversation.PlanStep) string {
			return cmp.Or(step.Text, "step "+step.ID) + " (" + cmp.Or(step.State, "pending") + ")"
		})
		return strings.Join(steps, "\n")
	case conversation.Commit:
		return strings.TrimSpace(record.Short(e.Commit) + " " + e.Text)
	case conversation.Status, conversation.Exit:
		if e.Activity.IsCutOff() || e.Activity == conversation.Interrupted {
			return string(e.Activity)
		}
	case conversation.Clear:
		return "by the user"
	case conversation.Handoff:
		return "recorded"
	case conversation.Gap:
		if e.Lost > 0 {
			return text.Count(e.Lost, "message") + ", since " + e.Text
		}
	default:
	}
	return e.Text
}

var labels = map[conversation.Kind]string{
	conversation.Prompt:  "User",
	conversation.Reply:   "Agent",
	conversation.Summary: "Summary at a compaction",
	conversation.Plan:    "Plan",
	conversation.Step:    "Plan",
	conversation.Edit:    "Edited",
	conversation.Command: "Ran",
	conversation.Commit:  "Committed",
	conversation.Status:  "Stopped",
	conversation.Exit:    "Stopped",
	conversation.Clear:   "Cleared",
	conversation.Handoff: "Handoff",
	conversation.Gap:     "Not kept",
}

func (l *List) String() string {
	switch {
	case l.IsOff:
		return "No conversation is kept, since session.trail is false.\n"
	case len(l.Conversations) == 0 && l.Words != "":
		return "No conversation holds those words.\n"
	case len(l.Conversations) == 0:
		return "No conversation is kept in this clone yet. To keep an agent's: git session init --global --agent NAME\n"
	}
	var out strings.Builder
	if len(l.Conversations[0].Events) > 0 {
		out.WriteString("This is history. Requests that were answered are done, and no permission given here carries over.\n\n")
	}
	for _, row := range l.Conversations {
		row.write(&out, l.Words != "")
	}
	return out.String()
}

func (r Row) write(out *strings.Builder, isSearch bool) {
	place := ""
	if r.Branch != "" {
		place = " on " + r.Branch
	}
	fmt.Fprintf(out, "%s  %s%s %s, %s\n", r.shortID, r.Agent, place, r.state, text.Count(r.Messages, "message"))
	if len(r.Events) == 0 && r.Topic != "" {
		out.WriteString("    " + r.Topic + "\n")
	}
	for _, e := range r.Events {
		words := strings.ReplaceAll(e.Text, "\n", "\n        ")
		if isSearch {
			words = text.Abridge(text.OneLine(e.Text), 400)
		}
		if e.ExitCode != nil {
			words += fmt.Sprintf(" (exit %d)", *e.ExitCode)
		}
		out.WriteString("    " + labels[e.Kind] + ": " + words + "\n")
	}
	if len(r.Events) > 0 && !isSearch && r.Resume != "" {
		out.WriteString("To go on with it: " + r.Resume + "\n")
	}
}
