// Package gemini is Google's Gemini CLI.
package gemini

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

const name = "gemini"

// Client is its entry in the registry.
var Client = &client.Client{
	Name:      name,
	Marker:    "GEMINI_CLI",
	Resume:    []string{"gemini", "--resume"},
	Read:      read,
	Setup:     setup,
	Folders:   folders,
	NewReader: newReader,
	SaveEvery: 10 * time.Minute,
}

var bindings = []client.Binding{
	{Event: "SessionStart", Hook: client.Start},
	{Event: "AfterTool", Hook: client.Tool},
	{Event: "PreCompress", Hook: client.Compact},
	{Event: "AfterAgent", Hook: client.Stop},
	{Event: "SessionEnd", Hook: client.End},
	{Event: "BeforeAgent", Hook: client.Prompt},
}

var wrappers = client.Wrappers{
	Notices: []string{"System: Please continue."},
	Tags:    []string{"session_context"},
}

type payload struct {
	client.Payload
	Response string `json:"prompt_response"`
}

func read(in client.Input) client.Call {
	p := client.Decode[payload](in.Payload)
	call := p.Call(in.Hook, bindings)
	call.Typed = wrappers.Typed(p.Prompt)
	if said := strings.TrimSpace(p.Response); said != "[no response text]" {
		call.Said = cmp.Or(said, call.Said)
	}
	switch in.Hook {
	case client.Start:
		// Run headless, it puts a start's context in front of the first prompt, and on --resume
		// drops every message that begins so.
		call.TakesNoContext = in.Getenv("GEMINI_SESSION_ID") != ""
	case client.Tool:
		result := client.Decode[toolResult](p.ToolResponse)
		addResult(&call.Tool, p.ToolInput, result.ForModel, client.IsPresent(result.Error))
	case client.End: // a turn that fails or is cancelled has no stop event
		call.Outcome = lastOutcome(p.Transcript)
	default:
	}
	return call
}

type toolResult struct {
	ForModel string          `json:"llmContent"`
	Error    json.RawMessage `json:"error"`
}

type topicInput struct {
	Intent string `json:"strategic_intent"`
}

// addResult notes how a call ended. The output of a command names its exit code unless that is 0.
func addResult(call *client.ToolCall, input json.RawMessage, output string, hasFailed bool) {
	call.HasFailed = call.HasFailed || hasFailed
	hasPassed := strings.Contains(output, "Output: ") && !strings.Contains(output, "\nSignal: ") && !call.HasFailed
	if !call.ExitedAfter("\nExit Code: ", output) && hasPassed {
		call.Exited(0)
	}
	if call.Name == "updatetopic" {
		call.ChangeStep(conversation.PlanStep{ID: "goal", Text: client.Decode[topicInput](input).Intent, State: "in_progress"})
	}
}

// A notice is a message of the client's own in a transcript.
type notice struct {
	Type    string `json:"type"`
	Content string `json:"content"`
}

// outcome is empty for a message that ends no turn.
func (n notice) outcome() conversation.Activity {
	switch {
	case n.Type == "error":
		return client.Failure(n.Content)
	case n.Type == "info" && strings.Contains(n.Content, "cancelled"):
		return conversation.Interrupted
	}
	return ""
}

// lastOutcome says how the last turn of a transcript ended. A headless run leaves no word of that.
func lastOutcome(transcript string) conversation.Activity {
	for line := range client.LastLines(transcript) {
		if last := client.Decode[notice](line); last.Type != "" {
			return cmp.Or(last.outcome(), conversation.Unknown)
		}
	}
	return conversation.Unknown
}
