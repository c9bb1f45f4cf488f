// Package agent connects coding agents: their hooks, and the set-up of those and of the
// MCP server.
package agent

import (
	"slices"
	"time"
)

// An Event is a point in an agent's conversation.
type Event string

// The events.
const (
	Start    Event = "start"
	Prompt   Event = "prompt"
	Tool     Event = "tool"
	Reply    Event = "reply"
	Subagent Event = "subagent"
	Compact  Event = "compact"
	Stop     Event = "stop"
	End      Event = "end"
)

// Events lists them.
var Events = []Event{Start, Prompt, Tool, Reply, Subagent, Compact, Stop, End}

// A dialect is a family of hook files and output shapes. A client may refuse
// output that has another dialect's keys.
type dialect int

const (
	nested  dialect = iota // Claude Code, Codex and Gemini CLI
	copilot                // GitHub Copilot CLI
	cursor
	vsCode // it runs Copilot's and Claude's hooks, and has no file of its own
)

// A client is one coding agent's conventions.
type client struct {
	name    string
	dialect dialect
	events  []clientEvent
	// tellsOfFailure says that a turn which fails has a stop event too.
	tellsOfFailure bool
	// timeoutUnit is that of the time-outs in its hook file.
	timeoutUnit time.Duration
	// saveEvery spaces out save points, where the compact event fires on every request.
	saveEvery time.Duration

	hookFile, mcpFile, mcpType, skillDir, instructions string
	// approval is what the user still has to do in the client.
	approval string
	// allows names the ways in which set-up lets the agent record unasked.
	allows string

	user userFiles
	// isGlobal says that the files above are the user's, for every repository.
	isGlobal bool
}

// userFiles are a client's files for every repository. They are in ~/.NAME, unless a variable moves that.
type userFiles struct{ variable, hookFile, mcpFile, approval string }

// A clientEvent is one of a client's own, with the hook that answers it.
type clientEvent struct {
	name string
	Event
}

const (
	sharedSkills       = ".agents/skills"
	sharedInstructions = "AGENTS.md"
)

var codexEvents = []clientEvent{
	{"SessionStart", Start}, {"PostToolUse", Tool}, {"PreCompact", Compact}, {"Stop", Stop}, {"SessionEnd", End},
	{"UserPromptSubmit", Prompt}, {"SubagentStart", Subagent},
}

var clients = []client{
	{
		name:           "claude",
		events:         append(slices.Clip(codexEvents), clientEvent{"PostToolUseFailure", Tool}, clientEvent{"StopFailure", Stop}),
		tellsOfFailure: true,
		allows:         "its shell and the MCP tools",
		timeoutUnit:    time.Second,
		hookFile:       ".claude/settings.json",
		mcpFile:        ".mcp.json",
		skillDir:       ".claude/skills",
		instructions:   "CLAUDE.md",
		approval:       "start it at the top of the work tree, accept the folder (the permissions wait for that), and approve the MCP server",
		user:           userFiles{"CLAUDE_CONFIG_DIR", "settings.json", ".claude.json", "start it again"},
	},
	{
		name:         "codex",
		events:       codexEvents,
		allows:       "the MCP tools",
		timeoutUnit:  time.Second,
		hookFile:     ".codex/hooks.json",
		mcpFile:      ".codex/config.toml",
		skillDir:     sharedSkills,
		instructions: sharedInstructions,
		approval:     "trust the project, then approve each hook in /hooks",
		user:         userFiles{"CODEX_HOME", "hooks.json", "config.toml", "approve each hook in /hooks"},
	},
	{
		name: "gemini",
		events: []clientEvent{
			{"SessionStart", Start}, {"AfterTool", Tool}, {"PreCompress", Compact}, {"AfterAgent", Stop}, {"SessionEnd", End}, {"BeforeAgent", Prompt},
		},
		allows:       "the MCP tools",
		timeoutUnit:  time.Millisecond,
		saveEvery:    10 * time.Minute,
		hookFile:     ".gemini/settings.json",
		mcpFile:      ".gemini/settings.json",
		skillDir:     sharedSkills,
		instructions: "GEMINI.md",
		approval:     "start it at the top of the work tree, and trust the folder",
		user:         userFiles{"GEMINI_CLI_HOME", "settings.json", "settings.json", "trust each folder that you work in"},
	},
	{
		name:    "copilot",
		dialect: copilot,
		events: []clientEvent{
			{"sessionStart", Start}, {"postToolUse", Tool}, {"preCompact", Compact}, {"agentStop", Stop}, {"sessionEnd", End},
			{"userPromptSubmitted", Prompt}, {"postToolUseFailure", Tool}, {"errorOccurred", Stop}, {"subagentStart", Subagent},
		},
		tellsOfFailure: true,
		timeoutUnit:    time.Second,
		hookFile:       ".github/hooks/git-session.json",
		mcpFile:        ".github/mcp.json",
		mcpType:        "local",
		skillDir:       sharedSkills,
		instructions:   sharedInstructions,
		approval:       "trust the folder",
		user:           userFiles{"COPILOT_HOME", "hooks/git-session.json", "mcp-config.json", "start it again"},
	},
	{
		name:    "cursor",
		dialect: cursor,
		events: []clientEvent{
			{"sessionStart", Start}, {"postToolUse", Tool}, {"preCompact", Compact}, {"stop", Stop}, {"sessionEnd", End},
			{"beforeSubmitPrompt", Prompt}, {"postToolUseFailure", Tool}, {"afterAgentResponse", Reply},
		},
		tellsOfFailure: true,
		timeoutUnit:    time.Second,
		hookFile:       ".cursor/hooks.json",
		mcpFile:        ".cursor/mcp.json",
		mcpType:        "stdio",
		skillDir:       sharedSkills,
		instructions:   sharedInstructions,
		approval:       "trust the workspace, and enable the MCP server",
		user:           userFiles{"", "hooks.json", "mcp.json", "enable the MCP server"},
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

// inPrivate returns a client with the files that are one user's own in a project, where it has such.
func (c client) inPrivate() client {
	if c.name == "claude" {
		c.hookFile = ".claude/settings.local.json"
		c.instructions = "CLAUDE.local.md"
	}
	return c
}

// eventName returns what a client that takes nested output calls an event.
func (c client) eventName(event Event) string {
	events := c.events
	if c.dialect == vsCode {
		events = codexEvents
	}
	if i := slices.IndexFunc(events, func(e clientEvent) bool { return e.Event == event }); i >= 0 {
		return events[i].name
	}
	return string(event)
}

// Detect names the agent whose shell this is, and its conversation. Either may be empty.
func Detect(getenv func(string) string) (name, conversation string) {
	// Cursor and Copilot come first, since they may pass on Claude's marker.
	for _, known := range []struct{ marker, name, conversation string }{
		{"CURSOR_AGENT", "cursor", ""},
		{"COPILOT_CLI", "copilot", "COPILOT_AGENT_SESSION_ID"},
		{"CODEX_THREAD_ID", "codex", "CODEX_THREAD_ID"},
		{"GEMINI_CLI", "gemini", ""},
		{"CLAUDECODE", "claude", "CLAUDE_CODE_SESSION_ID"},
	} {
		if getenv(known.marker) != "" {
			return known.name, getenv(known.conversation)
		}
	}
	return "", ""
}
