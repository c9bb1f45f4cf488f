// Package client says what git-session has to know of a coding agent's client, and holds what
// most clients have in common. Each client has a package below this one, and a line in package
// registry. No other package asks which client it is dealing with.
package client

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/text"
)

// A Client is one coding agent's conventions.
type Client struct {
	Name string
	// Marker is a variable that its shell has, and SessionVariable one that names the conversation there.
	Marker, SessionVariable string
	// Resume is its command that goes on with a conversation, less the id.
	Resume []string
	// Read says what a call to one of its hooks is about.
	Read func(Input) Call
	// SharesHooks says that other clients run its hooks too. IsCaller reports whether this
	// client is making such a call, and is nil for one that never does.
	SharesHooks bool
	IsCaller    func(Input) bool
	// Setup returns what wires it to git-session.
	Setup func(Scope) Setup
	// Folders returns where it may have transcripts of work in some folders, and NewReader reads one of those.
	// Both are nil for a client whose transcripts are not read.
	Folders   func(home Scope, tops []string) []Folder
	NewReader func(*Transcript) Reader
	// SaveEvery spaces out save points, where the compact hook runs on every request.
	SaveEvery time.Duration
	// CheckHint is said when a check fails in its MCP server.
	CheckHint string
}

// ResumeCommand returns the command line that goes on with a conversation, or "" if there is none.
func (c *Client) ResumeCommand(id string) string {
	if c.Resume == nil || id == "" || id[0] == '-' {
		return ""
	}
	return text.CommandLine(append(slices.Clip(c.Resume), id))
}

// A Hook is a point in a conversation at which a client calls us.
type Hook string

// The hooks, as they are spelled on the command line.
const (
	Start     Hook = "start"
	Prompt    Hook = "prompt"
	Tool      Hook = "tool"
	Reply     Hook = "reply"
	Subagent  Hook = "subagent"
	Compact   Hook = "compact" // before a compaction
	Summary   Hook = "summary" // after one
	Interrupt Hook = "interrupt"
	Stop      Hook = "stop"
	End       Hook = "end"
)

// Hooks lists them.
var Hooks = []Hook{Start, Prompt, Tool, Reply, Subagent, Compact, Summary, Interrupt, Stop, End}

// Input is what a hook is given.
type Input struct {
	Hook    Hook
	Payload []byte
	Getenv  func(string) string
}

// A Call is a hook's input in the terms that all clients share.
type Call struct {
	Conversation string
	// Dirs are the folders that the client has open, the agent's own first.
	Dirs []string
	// Subagent is empty for the agent that the user talks to.
	Subagent string
	// Process is the id of the client's own, if it tells.
	Process int
	Mode    Mode
	// Source says why a conversation starts.
	Source Source
	// IsClearing says that it ends because the user has discarded it.
	IsClearing bool

	// Typed is what the user typed, Said the agent's closing message, and Summary that of a compaction.
	Typed, Said, Summary string
	Tool                 ToolCall

	// Outcome says how the turn has ended: at a stop, or at an end that comes in mid-turn.
	Outcome conversation.Activity
	// WillRetry says that the client goes on with the turn in spite of that.
	WillRetry bool
	// WasProlonged says that a hook has already kept this turn from stopping. Loops is
	// for a client that only counts how often that has happened.
	WasProlonged bool
	Loops        int

	Dialect Dialect
	// TakesNoContext says that nothing which this call prints can safely reach the model.
	TakesNoContext bool
}

// A Mode says whether the agent may change files. It is empty if the call does not tell.
type Mode string

// The modes.
const (
	Planning Mode = "plan"
	Acting   Mode = "act"
)

// A Source is the reason for a start. Any other than these is a new conversation.
type Source string

// The sources.
const (
	Resumed   Source = "resume"
	Compacted Source = "compact"
	Cleared   Source = "clear"
)
