// Package codex is OpenAI's Codex CLI.
package codex

import (
	"encoding/json"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

const name = "codex"

// Client is its entry in the registry.
var Client = &client.Client{
	Name:            name,
	Marker:          "CODEX_THREAD_ID",
	SessionVariable: "CODEX_THREAD_ID",
	Resume:          []string{"codex", "resume"},
	Read:            read,
	Setup:           setup,
	Folders:         folders,
	NewReader:       newReader,
	CheckHint:       "Codex gives this server only the variables in env_vars of .codex/config.toml. If the check lacks one, the user can add it there.",
}

var bindings = slices.Concat(client.CommonBindings, []client.Binding{{Event: "Interrupt", Hook: client.Interrupt}})

var wrappers = client.Wrappers{
	Notices: []string{"<turn_aborted>", "<subagent_notification>", "<user_shell_command>", "<user_action>", "<goal_context>", "# AGENTS.md instructions"},
	Tags:    []string{"environment_context", "user_instructions"},
}

// typed also takes off what the editor's extension puts before the request.
func typed(prompt string) string {
	if _, request, found := strings.Cut(prompt, "## My request for Codex:"); found && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		prompt = request
	}
	return wrappers.Typed(prompt)
}

// read finds no exit code: a command that fails looks like one that passes.
func read(in client.Input) client.Call {
	p := client.Decode[client.Payload](in.Payload)
	call := p.Call(in.Hook, bindings)
	call.Typed = typed(p.Prompt)
	switch in.Hook {
	case client.Tool:
		addGoal(&call.Tool, p.ToolInput)
	case client.End: // a turn that fails has no stop event
		call.Outcome = lastOutcome(p.Transcript)
	default:
	}
	return call
}

type goalInput struct {
	Objective string `json:"objective"`
	Status    string `json:"status"`
}

func addGoal(call *client.ToolCall, input json.RawMessage) {
	switch call.Name {
	case "creategoal":
		call.ChangeStep(conversation.PlanStep{ID: "goal", Text: client.Decode[goalInput](input).Objective, State: "in_progress"})
	case "updategoal":
		call.ChangeStep(conversation.PlanStep{ID: "goal", State: client.Decode[goalInput](input).Status})
	}
}

// A turnEvent is a line of a transcript that may say how a turn ended.
type turnEvent struct {
	Type  string          `json:"type"`
	Error json.RawMessage `json:"error"`
}

// outcome is empty for an event that ends no turn.
func (e turnEvent) outcome() conversation.Activity {
	switch {
	case client.IsPresent(e.Error):
		return client.Failure(string(e.Error))
	case e.Type == "turn_aborted":
		return conversation.Interrupted
	case e.Type == "task_complete":
		return conversation.Waiting
	}
	return ""
}

// lastOutcome says how the last turn of a transcript ended.
func lastOutcome(transcript string) conversation.Activity {
	for line := range client.LastLines(transcript) {
		event := client.Decode[struct{ Payload turnEvent }](line).Payload
		if event.Type == "task_started" {
			break
		}
		if outcome := event.outcome(); outcome != "" {
			return outcome
		}
	}
	return conversation.Unknown
}
