// Package copilot is GitHub Copilot CLI, and Copilot in VS Code, which runs the same hook file.
package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

const (
	name   = "copilot"
	marker = "COPILOT_CLI"
)

// Client is its entry in the registry.
var Client = &client.Client{
	Name:            name,
	Marker:          marker,
	SessionVariable: "COPILOT_AGENT_SESSION_ID",
	Resume:          []string{"copilot", "--resume"},
	Read:            read,
	IsCaller:        isCaller,
	Setup:           setup,
	Folders:         folders,
	NewReader:       newReader,
}

var bindings = []client.Binding{
	{Event: "sessionStart", Hook: client.Start},
	{Event: "postToolUse", Hook: client.Tool},
	{Event: "preCompact", Hook: client.Compact},
	{Event: "agentStop", Hook: client.Stop},
	{Event: "sessionEnd", Hook: client.End},
	{Event: "userPromptSubmitted", Hook: client.Prompt},
	{Event: "postToolUseFailure", Hook: client.Tool},
	{Event: "errorOccurred", Hook: client.Stop},
	{Event: "subagentStart", Hook: client.Subagent},
}

// A payload is in camel case for the events of its own hook file, and like Claude's for Claude's.
type payload struct {
	client.Payload
	Session         string          `json:"sessionId"`
	Timestamp       json.RawMessage `json:"timestamp"`
	CamelTranscript string          `json:"transcriptPath"`
	// A subagent has a session of its own, and names the user's as its parent.
	Agent       string `json:"agentId"`
	Parent      string `json:"parentAgentId"`
	SnakeParent string `json:"parent_agent_id"`

	Tool        string          `json:"toolName"`
	Arguments   json.RawMessage `json:"toolArgs"`
	Result      toolResult      `json:"toolResult"`
	SnakeResult toolResult      `json:"tool_result"`

	ErrorContext string `json:"errorContext"`
	Recoverable  bool   `json:"recoverable"`
}

type toolResult struct {
	Text      string `json:"textResultForLlm"`
	SnakeText string `json:"text_result_for_llm"`
}

// isCaller goes by the time, which Claude never sends.
func isCaller(in client.Input) bool {
	mayBeClaude := in.Getenv("CLAUDECODE") != "" && in.Getenv(marker) == ""
	return !mayBeClaude && bytes.Contains(in.Payload, []byte(`"timestamp"`)) && client.Decode[payload](in.Payload).Timestamp != nil
}

func read(in client.Input) client.Call {
	p := client.Decode[payload](in.Payload)
	p.SessionID = cmp.Or(p.Parent, p.SnakeParent, p.SessionID, p.Session)
	p.AgentID = cmp.Or(p.AgentID, p.Agent)
	p.ToolName = cmp.Or(p.ToolName, p.Tool)
	if p.ToolInput == nil {
		p.ToolInput = p.Arguments
	}
	call := p.Call(in.Hook, client.CommonBindings)
	call.Dialect = dialect{event: p.EventName, isCLI: p.EventName == "" || in.Getenv(marker) != ""}
	switch in.Hook {
	case client.Tool:
		addResult(&call.Tool, cmp.Or(p.Result.Text, p.SnakeResult.SnakeText))
	case client.Stop:
		call.WillRetry = p.Recoverable
		if p.Recoverable && cmp.Or(p.ErrorContext, "model_call") != "model_call" {
			call.Outcome = conversation.Working
		}
		if call.Outcome == conversation.Waiting && call.Said == "" {
			transcript := cmp.Or(p.CamelTranscript, p.Transcript)
			if catchUp(transcript, timeOf(p.Timestamp)) {
				call.Said = lastMessage(transcript)
			}
		}
	case client.End:
		call.Outcome = conversation.Interrupted
		if p.Reason == "error" || p.Reason == "timeout" {
			call.Outcome = conversation.Failed
		}
	default:
	}
	return call
}

// addResult takes a command's exit code from the last line of what the model is told.
func addResult(call *client.ToolCall, output string) {
	output = strings.TrimSpace(output)
	if last := output[strings.LastIndexByte(output, '\n')+1:]; strings.HasPrefix(last, "<") {
		call.ExitedAfter("with exit code ", last)
	}
}

// A dialect is flat for the CLI, whatever hook file it runs, and nested for VS Code. The event has a
// name only where VS Code may be calling.
type dialect struct {
	event string
	isCLI bool
}

func (d dialect) Context(text string) string {
	var members []string
	if d.isCLI {
		members = append(members, client.Member("additionalContext", text))
	}
	if d.event != "" {
		members = append(members, client.Nested{Event: d.event}.ContextMember(text))
	}
	return client.Object(members...)
}

func (d dialect) Block(reason string) string {
	block := client.BlockMembers(reason)
	if d.event == "" {
		return client.Object(block)
	}
	return client.Object(block, `"hookSpecificOutput":`+client.Object(client.Member("hookEventName", "Stop"), block))
}

func (d dialect) Notice(text string) string {
	if d.isCLI {
		return ""
	}
	return client.Nested{}.Notice(text)
}
