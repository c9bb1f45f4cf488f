// Package conversation describes what a user and an agent said and did. It is pure: events
// go in, from hooks or from a transcript, and [Fold] makes a [Conversation] of them.
package conversation

import (
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A Kind says what happened.
type Kind string

// The kinds of event, with the members that each uses.
const (
	Start   Kind = "start"   // the client opened it: Process
	Prompt  Kind = "prompt"  // the user typed Text
	Reply   Kind = "reply"   // the agent closed a turn with Text
	Summary Kind = "summary" // the client compacted it to Text
	Plan    Kind = "plan"    // Steps replace the agent's plan
	Step    Kind = "step"    // Steps are added to it, or change those with their ids
	Edit    Kind = "edit"    // the agent changed Files, or some that it did not name
	Command Kind = "command" // the agent ran Text: ExitCode
	Commit  Kind = "commit"  // the agent committed: Commit, and Text for its subject
	Status  Kind = "status"  // nothing but Activity
	Exit    Kind = "exit"    // the client closed it
	Clear   Kind = "clear"   // the user discarded it
	Handoff Kind = "handoff" // someone has told of its work so far
	Gap     Kind = "gap"     // something was not kept: Text says what, and Lost counts the user's messages
)

// An Activity says what a conversation is doing.
type Activity string

// The activities. Each is given only on evidence.
const (
	Working     Activity = "working"
	Waiting     Activity = "waiting" // for the user
	Ended       Activity = "ended"
	Interrupted Activity = "interrupted" // by the user
	RateLimited Activity = "rate-limit"
	Failed      Activity = "error"
	Unknown     Activity = "unknown" // a turn stopped, and nothing says why
)

// IsCutOff reports whether a turn stopped before its end, and not at the user's wish.
func (a Activity) IsCutOff() bool { return a == RateLimited || a == Failed || a == Unknown }

// An Event is one line of a conversation's log.
type Event struct {
	At    time.Time `json:"at"`
	Kind  Kind      `json:"kind"`
	ID    string    `json:"id"` // the client's name for the conversation
	Agent string    `json:"agent"`
	Place
	// Activity is what the conversation does from now on, if that has changed.
	Activity Activity   `json:"activity,omitempty"`
	Text     string     `json:"text,omitempty"`
	Files    []string   `json:"files,omitempty"`
	Steps    []PlanStep `json:"steps,omitempty"`
	ExitCode *int       `json:"exit_code,omitempty"`
	Commit   string     `json:"commit,omitempty"`
	Lost     int        `json:"lost,omitempty"`
	Process  Process    `json:"process,omitzero"`
	Origin   Origin     `json:"origin,omitempty"`
}

// An Origin says how an event reached its log. It is empty for one that a hook saw.
type Origin string

// The origins.
const (
	Transcribed Origin = "transcript" // from the client's own file
	Carried     Origin = "carried"    // through a remote, where anyone may have written it
)

// Key is the same for two readings of one event.
func (e Event) Key() string {
	return record.Digest(e.At.UTC().Format(time.RFC3339Nano), string(e.Kind), string(e.Activity), e.Text, strings.Join(e.Files, "\n"))
}

// AnyBranch stands for a branch that could not be told without git. No branch has that name.
const AnyBranch = "*"

// A Place is where in a clone something happened.
type Place struct {
	// Worktree is git's name for a linked worktree, and empty for the main one.
	Worktree string `json:"worktree,omitempty"`
	// Branch is empty on a detached HEAD.
	Branch string `json:"branch,omitempty"`
}

// A Process is the client's own. Not every client names it.
type Process struct {
	ID      int    `json:"id"`
	Machine string `json:"machine"`
}

// A PlanStep is a line of an agent's own plan or to-do list. State is the client's word.
type PlanStep struct {
	Text  string `json:"text"`
	State string `json:"state"`
	// ID is set where the client changes steps one by one.
	ID string `json:"id,omitempty"`
}
