package packet

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/text"
)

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

func (f *Facts) trail() []Trail {
	return mapped(f.Trail, func(t Trail) Trail {
		t.Ago = text.Ago(t.At, f.Now)
		t.Asked = orEmpty(t.Asked)
		t.Plan = orEmpty(t.Plan)
		t.Commands = orEmpty(t.Commands)
		t.Files = orEmpty(t.Files)
		return t
	})
}

// AbridgedTrails returns trails as a screen shows them, for a reader who gets no packet.
func AbridgedTrails(trails []Trail, now time.Time) []Trail {
	f := &Facts{Trail: trails, Now: now}
	p := &Packet{Trail: f.trail(), Omitted: map[string]int{}}
	p.abridgeTrail()
	return p.Trail
}

// abridgeTrail leaves what fits a screen: most of the newest conversation, and the gist of
// two more.
func (p *Packet) abridgeTrail() {
	const shown = 3
	if extra := len(p.Trail) - shown; extra > 0 {
		p.Trail = p.Trail[:shown]
		p.Omitted["trail"] += extra
	}
	for i := range p.Trail {
		t := &p.Trail[i]
		size := longText
		commands := 3
		if i > 0 {
			size = longText / 2
			commands = 1
		}
		t.Asked = mapped(t.Asked, func(prompt string) string { return text.Abridge(text.OneLine(prompt), size) })
		t.Said = text.Abridge(text.OneLine(t.Said), size)
		t.Commands = latestCommands(t.Commands, commands)
	}
}

// latestCommands returns the last few, and before them the last failure if they hold none.
func latestCommands(all []TrailCommand, count int) []TrailCommand {
	first := max(0, len(all)-count)
	for i, c := range slices.Backward(all) {
		if c.HasFailed() && i < first {
			return append([]TrailCommand{c}, all[first:]...)
		} else if c.HasFailed() {
			break
		}
	}
	return all[first:]
}

func trailTexts(t *Trail) []*string {
	texts := []*string{&t.Said}
	for i := range t.Asked {
		texts = append(texts, &t.Asked[i])
	}
	return texts
}

// isAgentsOwnWork reports whether the uncommitted work is that of a conversation, and so
// nothing that the user has to rule on.
func (f *Facts) isAgentsOwnWork() bool {
	return f.IsContinuing || slices.ContainsFunc(f.Trail, func(t Trail) bool {
		return slices.ContainsFunc(t.Files, func(file string) bool { return slices.Contains(f.Uncommitted, file) })
	})
}

// hasTraces reports whether anything shows that work was done, though none was recorded.
func (f *Facts) hasTraces() bool {
	return len(f.Trail)+len(f.OwnCommits)+len(f.Uncommitted)+len(f.Saved) > 0
}
