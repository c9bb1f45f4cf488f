package conversation

import (
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// A TrailState is an activity, in the four values that scripts know.
type TrailState string

// The states.
const (
	TrailLive      TrailState = "live" // in the middle of a turn
	TrailStopped   TrailState = "stopped"
	TrailRateLimit TrailState = "rate-limit"
	TrailError     TrailState = "error" // or cut off in mid-turn, with no reason given
)

// Activity returns the one that a state stands for.
func (s TrailState) Activity() Activity {
	switch s {
	case TrailLive:
		return Working
	case TrailRateLimit:
		return RateLimited
	case TrailError:
		return Unknown
	default:
		return Waiting
	}
}

func (c *Conversation) state() TrailState {
	switch {
	case c.Activity == Working:
		return TrailLive
	case c.Activity == RateLimited:
		return TrailRateLimit
	case c.IsCutOff:
		return TrailError
	}
	return TrailStopped
}

// A Trail is a conversation in the packet's JSON.
type Trail struct {
	ID       string     `json:"id"`
	Agent    string     `json:"agent"`
	At       time.Time  `json:"at"`
	Ago      string     `json:"ago"`
	State    TrailState `json:"state" enum:"live,stopped,rate-limit,error"`
	Activity Activity   `json:"activity" enum:"working,waiting,ended,interrupted,rate-limit,error,unknown"`
	// IsUnfinished says that it was cut off or left edits uncommitted, and that nobody has gone on.
	IsUnfinished bool `json:"unfinished"`
	// Asked holds the user's messages.
	Asked []string `json:"asked"`
	Said  string   `json:"said"`
	// SaidEarlier marks a Said from before the last of them.
	SaidEarlier bool         `json:"said_earlier,omitempty"`
	Summary     string       `json:"summary,omitempty"`
	Plan        []PlanStep   `json:"plan"`
	Commands    []RanCommand `json:"commands"`
	Files       []string     `json:"files"`
}

// Trail returns the conversation as it is at a time.
func (c *Candidate) Trail(now time.Time) Trail {
	kept := list.Where(c.Messages, func(m Message) bool { return m.Lost == 0 })
	return Trail{
		ID:           c.ID,
		Agent:        c.Agent,
		At:           c.At,
		Ago:          text.Ago(c.At, now),
		State:        c.state(),
		Activity:     c.Activity,
		IsUnfinished: c.IsUnfinished,
		Asked:        list.OrEmpty(list.Map(kept, func(m Message) string { return m.Text })),
		Said:         c.Said,
		SaidEarlier:  c.SaidEarlier,
		Summary:      c.Summary,
		Plan:         list.OrEmpty(c.Plan),
		Commands:     list.OrEmpty(c.Commands),
		Files:        list.OrEmpty(c.Files),
	}
}

// Describe says how a conversation stands, as in "hit a rate limit 2 hours ago".
func (c *Conversation) Describe(now time.Time) string {
	var words string
	switch {
	case c.IsCleared:
		words = "was cleared by the user"
	case c.Activity == Working:
		words = "is in mid-turn, last active"
	case c.Activity == RateLimited:
		words = "hit a rate limit"
	case c.Activity == Failed:
		words = "stopped with an error"
	case c.Activity == Interrupted:
		words = "was interrupted by the user"
	case c.IsCutOff:
		words = "was cut off in mid-turn"
	case c.Activity == Ended:
		words = "ended"
	default:
		words = "stopped"
	}
	return words + " " + text.Ago(c.At, now)
}
