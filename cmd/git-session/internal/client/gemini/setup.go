package gemini

import (
	"fmt"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/list"
)

// home returns the folder that holds .gemini and .agents.
func home(s client.Scope) string { return s.Folder("GEMINI_CLI_HOME", "") }

func setup(s client.Scope) client.Setup {
	settings := ".gemini/settings.json"
	if s.IsGlobal() {
		s.Home = home(s)
		settings = filepath.Join(s.Home, settings)
	}
	result := client.SharedSetup(s)
	result.Hooks = client.HookFile{Client: name, Path: settings, IsGlobal: s.IsGlobal(), Bindings: bindings, Entry: entry, FirstEntry: firstEntry}.Change()
	timeout := fmt.Sprintf(`,"timeout":%d`, client.ToolTimeout.Milliseconds())
	server := client.Server(settings, client.PlainServer, client.PlainServer+timeout)

	// An entry for one shell command would make it refuse all the others.
	tools := list.Map(client.AllowedTools, func(tool string) string { return "mcp_" + client.ServerName + "_" + tool })
	permissions := client.Permissions(settings, []string{"tools", "allowed"}, tools)
	if s.IsGlobal() {
		result.Others = []configfile.Change{permissions, server}
		result.Allows = "the MCP tools"
		result.Approval = "trust each folder that you work in"
		return result
	}
	permissions.Add = permissions.Remove // an earlier release wrote them
	result.Hooks = result.Hooks.Then(permissions)
	result.Others = []configfile.Change{server}
	result.AllowsOnlyGlobally = true
	result.Instructions = "GEMINI.md"
	result.Approval = "start it at the top of the work tree, and trust the folder"
	return result
}

// entry has one line for both sh and PowerShell, which prints nothing without the binary: Gemini shows
// what a hook prints, and git uses an alias only for a command that it lacks.
func entry(h client.Handler) string {
	line := "git -c alias.session=!true " + strings.TrimPrefix(h.Command, "git ") + "; exit 0 # " + h.Command
	return client.NestedEntry(line, h.Timeout.Milliseconds())
}

func firstEntry(h client.Handler) string {
	return client.NestedEntry(h.POSIXLine(), h.Timeout.Milliseconds())
}
