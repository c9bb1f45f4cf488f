// Package agent connects coding agents: their hooks, an MCP server, and the
// set-up of both.
package agent

import (
	"slices"
	"time"
)

// An Event is a point in an agent's conversation.
type Event string

// The events.
const (
	Start   Event = "start"
	Tool    Event = "tool"
	Compact Event = "compact"
	Stop    Event = "stop"
	End     Event = "end"
)

// Events lists them in the order in which they are installed.
var Events = []Event{Start, Tool, Compact, Stop, End}

// A dialect is a family of hook files and output shapes. A client may refuse
// output that has another dialect's keys.
type dialect int

const (
	nested  dialect = iota // Claude Code, Codex and Gemini CLI
	copilot                // GitHub Copilot CLI
	cursor
)

// A client is one coding agent's conventions.
type client struct {
	name    string
	dialect dialect
	// eventNames are the client's own, in the order of Events.
	eventNames []string
	// timeoutUnit is that of the time-outs in its hook file.
	timeoutUnit time.Duration
	// saveEvery spaces out save points, where the compact event fires on every request.
	saveEvery time.Duration

	hookFile, mcpFile, mcpType, skillDir, instructions string
	// approval is what the user still has to do in the client.
	approval string
}

const (
	sharedSkills       = ".agents/skills"
	sharedInstructions = "AGENTS.md"
)

var claudeEvents = []string{"SessionStart", "PostToolUse", "PreCompact", "Stop", "SessionEnd"}

var clients = []client{
	{
		name:         "claude",
		eventNames:   claudeEvents,
		timeoutUnit:  time.Second,
		hookFile:     ".claude/settings.json",
		mcpFile:      ".mcp.json",
		skillDir:     ".claude/skills",
		instructions: "CLAUDE.md",
		approval:     "start it at the top of the work tree, accept the folder, and approve the MCP server",
	},
	{
		name:         "codex",
		eventNames:   claudeEvents,
		timeoutUnit:  time.Second,
		hookFile:     ".codex/hooks.json",
		mcpFile:      ".codex/config.toml",
		skillDir:     sharedSkills,
		instructions: sharedInstructions,
		approval:     "trust the project, then approve each hook in /hooks",
	},
	{
		name:         "gemini",
		eventNames:   []string{"SessionStart", "AfterTool", "PreCompress", "AfterAgent", "SessionEnd"},
		timeoutUnit:  time.Millisecond,
		saveEvery:    10 * time.Minute,
		hookFile:     ".gemini/settings.json",
		mcpFile:      ".gemini/settings.json",
		skillDir:     sharedSkills,
		instructions: "GEMINI.md",
		approval:     "start it at the top of the work tree, and trust the folder",
	},
	{
		name:         "copilot",
		dialect:      copilot,
		eventNames:   []string{"sessionStart", "postToolUse", "preCompact", "agentStop", "sessionEnd"},
		timeoutUnit:  time.Second,
		hookFile:     ".github/hooks/git-session.json",
		mcpFile:      ".github/mcp.json",
		mcpType:      "local",
		skillDir:     sharedSkills,
		instructions: sharedInstructions,
		approval:     "trust the folder",
	},
	{
		name:         "cursor",
		dialect:      cursor,
		eventNames:   []string{"sessionStart", "postToolUse", "preCompact", "stop", "sessionEnd"},
		timeoutUnit:  time.Second,
		hookFile:     ".cursor/hooks.json",
		mcpFile:      ".cursor/mcp.json",
		mcpType:      "stdio",
		skillDir:     sharedSkills,
		instructions: sharedInstructions,
		approval:     "trust the workspace, and enable the MCP server",
	},
}

// Names lists the agents that have hooks.
func Names() []string {
	var names []string
	for _, c := range clients {
		names = append(names, c.name)
	}
	return names
}

// clientNamed returns a client with no hooks for an agent that we do not know.
func clientNamed(name string) client {
	if i := slices.IndexFunc(clients, func(c client) bool { return c.name == name }); i >= 0 {
		return clients[i]
	}
	return client{
		name:         name,
		mcpFile:      ".mcp.json",
		skillDir:     sharedSkills,
		instructions: sharedInstructions,
		approval:     `it gets no hooks; if it does not read .mcp.json, add "git session mcp" to its MCP servers`,
	}
}

func (c client) eventName(event Event) string { return c.eventNames[slices.Index(Events, event)] }

// Detect names the agent whose shell this is, or returns "".
func Detect(getenv func(string) string) string {
	// Cursor and Copilot come first, since they may pass on Claude's marker.
	for _, marker := range [][2]string{
		{"CURSOR_AGENT", "cursor"}, {"COPILOT_CLI", "copilot"}, {"CODEX_THREAD_ID", "codex"}, {"GEMINI_CLI", "gemini"}, {"CLAUDECODE", "claude"},
	} {
		if getenv(marker[0]) != "" {
			return marker[1]
		}
	}
	return ""
}
