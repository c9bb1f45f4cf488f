package copilot

import (
	"fmt"
	"path/filepath"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
)

// homeVariable moves Copilot's folder.
const homeVariable = "COPILOT_HOME"

func setup(s client.Scope) client.Setup {
	const server = `"type":"local",` + client.PlainServer + `,"tools":["*"]`
	hooks := client.HookFile{Client: name, Path: ".github/hooks/git-session.json", IsGlobal: s.IsGlobal(), HasVersion: true, Bindings: bindings, Entry: entry}
	servers := ".github/mcp.json"
	result := client.SharedSetup(s)
	result.Approval = "trust the folder"
	if s.IsGlobal() {
		folder := s.Folder(homeVariable, ".copilot")
		hooks.Path = filepath.Join(folder, "hooks", "git-session.json")
		servers = filepath.Join(folder, "mcp-config.json")
		result.Approval = "start it again"
	}
	result.Hooks = hooks.Change()
	result.Others = []configfile.Change{client.Server(servers, server, server)}
	return result
}

func entry(h client.Handler) string {
	return client.Object(
		`"type":"command"`,
		client.Member("bash", h.POSIXLine()),
		client.Member("powershell", h.PowerShellLine()),
		fmt.Sprintf(`"timeoutSec":%d`, h.Seconds()),
	)
}
