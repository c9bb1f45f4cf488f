// Package cursor is the Cursor editor and its CLI. It follows Cursor's documentation, and has
// not been run against the real client.
package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

const name = "cursor"

// Client is its entry in the registry.
var Client = &client.Client{
	Name:     name,
	Marker:   "CURSOR_AGENT",
	Resume:   []string{"agent", "--resume"},
	Read:     read,
	IsCaller: isCaller,
	Setup:    setup,
}

var bindings = []client.Binding{
	{Event: "sessionStart", Hook: client.Start},
	{Event: "postToolUse", Hook: client.Tool},
	{Event: "preCompact", Hook: client.Compact},
	{Event: "stop", Hook: client.Stop},
	{Event: "sessionEnd", Hook: client.End},
	{Event: "beforeSubmitPrompt", Hook: client.Prompt},
	{Event: "postToolUseFailure", Hook: client.Tool},
	{Event: "afterAgentResponse", Hook: client.Reply},
}

type payload struct {
	client.Payload
	Conversation string          `json:"conversation_id"`
	Version      string          `json:"cursor_version"`
	Roots        []string        `json:"workspace_roots"`
	ComposerMode string          `json:"composer_mode"`
	Output       json.RawMessage `json:"tool_output"`
	ErrorMessage string          `json:"error_message"`
	Text         string          `json:"text"`
	Status       string          `json:"status"`
	LoopCount    int             `json:"loop_count"`
}

type toolOutput struct {
	ExitCode *int `json:"exitCode"`
}

func isCaller(in client.Input) bool {
	return bytes.Contains(in.Payload, []byte(`"cursor_version"`)) && client.Decode[payload](in.Payload).Version != ""
}

func read(in client.Input) client.Call {
	p := client.Decode[payload](in.Payload)
	call := p.Call(in.Hook, bindings)
	call.Conversation = cmp.Or(p.Conversation, p.SessionID)
	call.Dirs = append(call.Dirs, p.Roots...)
	call.Said = cmp.Or(strings.TrimSpace(p.Text), call.Said)
	call.Loops = p.LoopCount
	call.Dialect = dialect{}
	call.TakesNoContext = in.Hook == client.Prompt
	if p.ComposerMode == "plan" || p.ComposerMode == "ask" {
		call.Mode = client.Planning
	} else if p.ComposerMode != "" {
		call.Mode = client.Acting
	}
	call.Tool.HasFailed = call.Tool.HasFailed || p.ErrorMessage != ""
	if code := client.Decode[toolOutput](p.Output).ExitCode; code != nil {
		call.Tool.Exited(*code)
	}
	switch {
	case in.Hook == client.End, p.Status == "aborted": // a turn that fails has a stop event
		call.Outcome = conversation.Interrupted
	case p.Status == "error" && !call.Outcome.IsCutOff():
		call.Outcome = conversation.Failed
	}
	return call
}

type dialect struct{}

func (dialect) Context(text string) string {
	return client.Object(client.Member("additional_context", text))
}
func (dialect) Block(reason string) string {
	return client.Object(client.Member("followup_message", reason))
}
func (dialect) Notice(string) string { return "" }
