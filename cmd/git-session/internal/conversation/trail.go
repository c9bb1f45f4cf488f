// Package conversation describes what a user and an agent said and did. It is pure.
package conversation

import "time"

// A TrailState says how a conversation stands.
type TrailState string

// The states of a conversation.
const (
	Live        TrailState = "live" // in the middle of a turn
	Stopped     TrailState = "stopped"
	RateLimited TrailState = "rate-limit"
	Failed      TrailState = "error" // or cut off in mid-turn, with no reason given
)

// A Trail is what hooks captured of one agent's conversation. Nobody has checked it, and
// no rule about results, decisions or items reads it.
type Trail struct {
	Agent string     `json:"agent"`
	At    time.Time  `json:"at"`
	Ago   string     `json:"ago"`
	State TrailState `json:"state" enum:"live,stopped,rate-limit,error"`
	// Asked holds the first prompt, and the last few.
	Asked []string `json:"asked"`
	Said  string   `json:"said"`
	// SaidEarlier marks a Said from before the last prompt.
	SaidEarlier bool           `json:"said_earlier,omitempty"`
	Plan        []PlanStep     `json:"plan"`
	Commands    []TrailCommand `json:"commands"`
	Files       []string       `json:"files"`
}

// A PlanStep is a line of an agent's own plan or to-do list. State is the client's word.
type PlanStep struct {
	Text  string `json:"text"`
	State string `json:"state"`
	// ID is set where the client changes steps one by one.
	ID string `json:"id,omitempty"`
}

// A TrailCommand is a command that an agent ran. Not every client gives its exit code.
type TrailCommand struct {
	Command  string `json:"command"`
	ExitCode *int   `json:"exit_code,omitempty"`
}

// HasFailed reports whether the command is known to have failed.
func (c TrailCommand) HasFailed() bool { return c.ExitCode != nil && *c.ExitCode != 0 }
