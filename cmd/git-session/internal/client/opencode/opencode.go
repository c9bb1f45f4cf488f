// Package opencode is OpenCode 1.x. It runs no commands as hooks, so a small plugin does, with payloads like
// Claude Code's.
package opencode

import (
	"bytes"
	_ "embed" // for the plugin
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/conversation"
)

//go:embed plugin.js
var plugin string

const (
	name   = "opencode"
	marker = "// git-session: written by git session init. Remove this line to keep your own changes."
)

// Client is its entry in the registry.
var Client = &client.Client{
	Name:            name,
	Marker:          "OPENCODE",
	SessionVariable: "OPENCODE_SESSION_ID", // the plugin sets it
	Resume:          []string{"opencode", "--session"},
	Read:            read,
	Setup:           setup,
}

type payload struct {
	client.Payload
	Process  int  `json:"pid"`
	ExitCode *int `json:"exit_code"`
}

func read(in client.Input) client.Call {
	p := client.Decode[payload](in.Payload)
	call := p.Call(in.Hook, nil)
	call.Process = p.Process
	call.Dialect = dialect{}
	if p.ExitCode != nil {
		call.Tool.Exited(*p.ExitCode)
	}
	if bytes.Contains(p.Error, []byte("MessageAbortedError")) {
		call.Outcome = conversation.Interrupted
	}
	return call
}

// A dialect is what the plugin reads. A plugin cannot keep a turn going.
type dialect struct{}

func (dialect) Context(text string) string { return client.Object(client.Member("context", text)) }
func (dialect) Block(string) string        { return "" }
func (dialect) Notice(string) string       { return "" }

func setup(s client.Scope) client.Setup {
	plugins := ".opencode/plugins/git-session.js"
	settings := "opencode.json"
	source := plugin
	if s.IsGlobal() {
		folder := filepath.Join(s.Folder("XDG_CONFIG_HOME", ".config"), name)
		plugins = filepath.Join(folder, "plugins", "git-session.js")
		settings = filepath.Join(folder, settings)
		source = strings.Replace(plugin, `const flags = [];`, `const flags = ["--global"];`, 1)
	}
	server := configfile.ChangeJSON(settings, func(f *configfile.JSON) error {
		_, err := f.Ensure([]string{"mcp", client.ServerName}, `{"type":"local","command":["git","session","mcp"]}`)
		return err
	}, func(f *configfile.JSON) { f.RemoveMember("mcp", client.ServerName) })

	result := client.SharedSetup(s)
	result.Hooks = configfile.Whole(plugins, source, marker)
	result.Others = []configfile.Change{server}
	result.Approval = "start it again"
	return result
}
