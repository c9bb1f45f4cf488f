// Package claude is Claude Code.
package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

const (
	name            = "claude"
	sessionVariable = "CLAUDE_CODE_SESSION_ID"
)

// Client is its entry in the registry.
var Client = &client.Client{
	Name:            name,
	Marker:          "CLAUDECODE",
	SessionVariable: sessionVariable,
	Resume:          []string{"claude", "--resume"},
	Read:            read,
	SharesHooks:     true,
	Setup:           setup,
	Folders:         folders,
	NewReader:       newReader,
}

var bindings = slices.Concat(client.CommonBindings, []client.Binding{
	{Event: "PostToolUseFailure", Hook: client.Tool},
	{Event: "StopFailure", Hook: client.Stop},
	{Event: "PostCompact", Hook: client.Summary},
})

// These begin messages that look typed, and are not.
const (
	interruption = "[Request interrupted"
	approvedPlan = "Implement the following plan:"
)

var wrappers = client.Wrappers{
	Notices: []string{
		interruption, approvedPlan, "Operation stopped by hook:", "<local-command-", "<bash-", "<user-memory-input>",
		"<teammate-message", "<cross-session-message", "<channel source=", "Caveat: The messages below were generated",
		"This session is being continued from a previous conversation", "Continue from where you left off.", "<agent-notification>",
	},
	Tags: []string{"ide_opened_file", "ide_selection", "ide_diagnostics"},
}

type payload struct {
	client.Payload
	Summary string `json:"compact_summary"`
}

func read(in client.Input) client.Call {
	p := client.Decode[payload](in.Payload)
	call := p.Call(in.Hook, bindings)
	call.Dirs = append(call.Dirs, in.Getenv("CLAUDE_PROJECT_DIR"))
	call.Typed = typed(p.Prompt)
	call.Summary = summaryOf(p.Summary)
	if id := in.Getenv(sessionVariable); id == "" || id == p.SessionID { // else the variables are those of a Claude that started this client
		call.Process, _ = strconv.Atoi(in.Getenv("CLAUDE_PID"))
	}
	switch in.Hook {
	case client.Tool:
		addResult(&call.Tool, p.ToolInput, p.ToolResponse, client.Decode[string](p.Error))
	case client.End: // a turn that fails has a stop event, so the user broke this one off
		call.Outcome = conversation.Interrupted
	default:
	}
	return call
}

// summaryOf leaves out the analysis that the model writes first.
func summaryOf(compaction string) string {
	if _, summary, found := strings.Cut(compaction, "<summary>"); found {
		compaction, _, _ = strings.Cut(summary, "</summary>")
	}
	return strings.TrimSpace(compaction)
}

type toolResult struct {
	Stdout      *string `json:"stdout"`
	Interrupted bool    `json:"interrupted"`
	// A command that is still running has a task, and one whose failure Claude excuses an interpretation.
	BackgroundTask string `json:"backgroundTaskId"`
	Interpretation string `json:"returnCodeInterpretation"`
	Plan           string `json:"plan"`
	Task           struct {
		ID string `json:"id"`
	} `json:"task"`
}

type taskInput struct {
	ID      string `json:"taskId"`
	Subject string `json:"subject"`
	Status  string `json:"status"`
}

// addResult notes how a call ended. Failure is empty unless it failed.
func addResult(call *client.ToolCall, input, response json.RawMessage, failure string) {
	if firstLine, _, _ := strings.Cut(failure, "\n"); failure != "" {
		call.HasFailed = true
		call.ExitedAfter("Exit code ", firstLine)
		return
	}
	result := client.Decode[toolResult](response)
	switch call.Name {
	case "taskcreate", "taskupdate":
		task := client.Decode[taskInput](input)
		call.ChangeStep(conversation.PlanStep{ID: cmp.Or(task.ID, result.Task.ID), Text: task.Subject, State: task.Status})
	case "exitplanmode":
		call.SetPlan(stepsOf(result.Plan))
	}
	if result.Stdout != nil && !result.Interrupted && result.BackgroundTask+result.Interpretation == "" {
		call.Exited(0)
	}
}

// stepsOf returns the list items of a plan in Markdown, or else the whole of it.
func stepsOf(plan string) (steps []conversation.PlanStep) {
	for line := range strings.Lines(plan) {
		marker, step, _ := strings.Cut(line, " ")
		isNumber := len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "."
		if marker == "-" || marker == "*" || isNumber {
			steps = append(steps, conversation.PlanStep{Text: step})
		}
	}
	if steps == nil {
		return []conversation.PlanStep{{Text: plan}}
	}
	return steps
}
