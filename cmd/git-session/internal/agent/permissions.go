package agent

import (
	"git-session/cmd/git-session/internal/report"
)

// AllowedTools are the MCP tools that an agent may use unasked. They record, read, or run
// the approved checks. None publishes, or runs a command that the agent names.
var AllowedTools = []string{"resume", "record", "pause", "search", "verify"}

// allowedCommands are the same for a shell. Start and verify have flags that discard work or
// run any command, so they are allowed only as they stand here.
var allowedCommands = []string{
	"start", "verify", "verify --force", "check", "status *", "log *", "show *", "why *", "tasks *", "report", "pause *",
	"note *", "todo *", "take *", "done *", "block *", "skip *", "reopen *", "decide *", "ask *", "answer *", "tried *", "remember *", "drop *",
}

// permissions returns the list of what needs no approval, and our entries for it. Codex
// has its own in its MCP table.
func (c client) permissions() (path, entries []string) {
	switch c.name {
	case "claude":
		for _, command := range allowedCommands {
			entries = append(entries, "Bash(git session "+command+")")
		}
		for _, tool := range AllowedTools {
			entries = append(entries, "mcp__"+ServerName+"__"+tool)
		}
		return []string{"permissions", "allow"}, entries
	case "gemini": // an entry for one shell command would make it refuse all the others
		for _, tool := range AllowedTools {
			entries = append(entries, "mcp_"+ServerName+"_"+tool)
		}
		return []string{"tools", "allowed"}, entries
	}
	return nil, nil
}

func (c client) permissionsChange() change {
	path, entries := c.permissions()
	return jsonChange(c.hookFile, func(f *jsonFile) error {
		if c.replacesUsersList() {
			f.removeStrings(path, entries) // an earlier release wrote them
			return nil
		}
		for _, entry := range entries {
			if err := f.appendOnce(path, quote(entry), quote(entry)); err != nil {
				return err
			}
		}
		return nil
	}, func(f *jsonFile) { f.removeStrings(path, entries) })
}

// replacesUsersList reports whether a list in this file would be used in place of the user's own.
func (c client) replacesUsersList() bool { return c.name == "gemini" && !c.isGlobal }

// permissionLine says what set-up has allowed.
func (c client) permissionLine() report.Line {
	if c.replacesUsersList() {
		return report.Skip("permissions", "%s: it asks before it records, since a project's list of allowed tools would replace your own", c.name).
			Hint("git session init --global --agent " + c.name)
	}
	if c.allows == "" {
		return report.Skip("permissions", "%s: it asks before it records, unless you allow that in its own settings", c.name)
	}
	return report.OK("permissions", "%s: allowed to record, to read and to run the configured checks unasked, through %s; "+
		"never end, trust, redact, once, brief or verify -- COMMAND", c.name, c.allows)
}
