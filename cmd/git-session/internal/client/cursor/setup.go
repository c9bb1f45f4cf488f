package cursor

import (
	"fmt"
	"path/filepath"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
)

func setup(s client.Scope) client.Setup {
	const (
		first = `"type":"stdio",` + client.PlainServer
		// It may start a server in the home directory.
		server = `"type":"stdio","command":"git","args":["-C","${workspaceFolder}","session","mcp"]`
	)
	hooks := client.HookFile{Client: name, Path: ".cursor/hooks.json", IsGlobal: s.IsGlobal(), HasVersion: true, Bindings: bindings, Entry: entry, FirstEntry: firstEntry}
	servers := ".cursor/mcp.json"
	result := client.SharedSetup(s)
	result.Approval = "trust the workspace, and enable the MCP server"
	if s.IsGlobal() {
		hooks.Path = filepath.Join(s.Home, hooks.Path)
		servers = filepath.Join(s.Home, servers)
		result.Approval = "enable the MCP server"
	}
	result.Hooks = hooks.Change()
	result.Others = []configfile.Change{client.Server(servers, first, server)}
	return result
}

// entry has one line for both sh and PowerShell.
func entry(h client.Handler) string { return entryWith(h.Command+"; exit 0", h) }

func firstEntry(h client.Handler) string { return entryWith(h.POSIXLine(), h) }

func entryWith(line string, h client.Handler) string {
	return client.Object(client.Member("command", line), fmt.Sprintf(`"timeout":%d`, h.Seconds()))
}
