package board

import (
	"fmt"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/text"
)

// An Agent is a recent conversation, as a board shows it.
type Agent struct {
	ID       string                `json:"id"`
	Agent    string                `json:"agent"`
	Activity conversation.Activity `json:"activity"`
	Since    time.Time             `json:"since"`
	Worktree string                `json:"worktree"`
	// State says who it is, what it is doing and since when.
	State string `json:"state"`
	// Question is the end of its last message, if it waits. Resume is the client's command that goes on
	// with it. Neither is in a report, which is made to be shared.
	Question string `json:"question,omitempty"`
	Resume   string `json:"resume,omitempty"`
}

// AgentOf describes a conversation with none of its words.
func AgentOf(c *conversation.Conversation, worktree string, now time.Time) Agent {
	doing := c.Describe(now)
	switch c.Activity {
	case conversation.Working:
		doing = "is working, since " + text.Ago(c.Since, now)
	case conversation.Waiting:
		doing = "is waiting for you, since " + text.Ago(c.Since, now)
	default:
	}
	return Agent{
		ID:       c.ID,
		Agent:    c.Agent,
		Activity: c.Activity,
		Since:    c.Since.Truncate(time.Second),
		Worktree: worktree,
		State:    fmt.Sprintf("%s [%s] %s", c.Agent, c.ShortID(), doing),
	}
}

func (a Agent) lines() []string {
	lines := []string{a.State}
	if a.Question != "" {
		lines[0] += ": " + a.Question
	}
	if a.Resume != "" && a.Activity != conversation.Working && a.Activity != conversation.Ended {
		lines = append(lines, "→ "+a.Resume)
	}
	return lines
}
