package claude

import (
	"path/filepath"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
)

// allowedCommands are those that an agent may run unasked. Start and verify have flags that discard
// work or run any command, so they are allowed only as they stand here.
var allowedCommands = []string{
	"start", "verify", "verify --force", "check", "status *", "log *", "show *", "why *", "tasks *", "report", "pause *",
	"note *", "todo *", "take *", "done *", "block *", "skip *", "reopen *", "decide *", "ask *", "answer *", "tried *", "remember *", "drop *",
	"trail *",
}

func setup(s client.Scope) client.Setup {
	hooks := client.HookFile{Client: name, Path: ".claude/settings.json", IsGlobal: s.IsGlobal(), Bindings: bindings, Entry: entry}
	servers := ".mcp.json"
	result := client.Setup{
		SkillDir:     ".claude/skills",
		Instructions: instructions(s),
		Approval:     "start it at the top of the work tree, accept the folder (the permissions wait for that), and approve the MCP server",
		Allows:       "its shell and the MCP tools",
	}
	switch {
	case s.IsGlobal():
		folder := s.Folder(homeVariable, ".claude")
		hooks.Path = filepath.Join(folder, "settings.json")
		servers = filepath.Join(s.Folder(homeVariable, ""), ".claude.json")
		result.SkillDir = filepath.ToSlash(filepath.Join(folder, "skills"))
		result.Instructions = ""
		result.Approval = "start it again"
	case s.IsPrivate:
		hooks.Path = ".claude/settings.local.json"
	}
	result.Hooks = hooks.Change()
	result.Others = []configfile.Change{
		client.Permissions(hooks.Path, []string{"permissions", "allow"}, allowed()),
		client.Permissions(hooks.Path, []string{"permissions", "ask"}, inEachShell("trail *--forget*")),
		client.Server(servers, client.PlainServer, client.PlainServer),
	}
	return result
}

// homeVariable moves Claude's folder.
const homeVariable = "CLAUDE_CONFIG_DIR"

func entry(h client.Handler) string { return client.NestedEntry(h.POSIXLine(), h.Seconds()) }

// instructions keeps to AGENTS.md where that is all there is, since Claude reads it only
// while it has no file of its own.
func instructions(s client.Scope) string {
	const shared = "CLAUDE.md"
	own := shared
	if s.IsPrivate {
		own = "CLAUDE.local.md"
	}
	if s.Exists != nil && !s.Exists(shared) && !s.Exists(own) && s.Exists(client.SharedInstructions) {
		return client.SharedInstructions
	}
	return own
}

// inEachShell returns the rules for a command of ours. On Windows, Claude has a second shell tool.
func inEachShell(command string) []string {
	return []string{"Bash(git session " + command + ")", "PowerShell(git session " + command + ")"}
}

func allowed() (entries []string) {
	for _, command := range allowedCommands {
		entries = append(entries, inEachShell(command)...)
	}
	for _, tool := range client.AllowedTools {
		entries = append(entries, "mcp__"+client.ServerName+"__"+tool)
	}
	return entries
}
