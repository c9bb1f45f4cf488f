package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/trail"
)

// A toolPayload is the part of a payload that describes a tool call.
type toolPayload struct {
	ToolName      string          `json:"tool_name"`
	CamelToolName string          `json:"toolName"`
	ToolUseID     string          `json:"tool_use_id"`
	ToolInput     json.RawMessage `json:"tool_input"`
	ToolArgs      json.RawMessage `json:"toolArgs"`
	ToolResponse  json.RawMessage `json:"tool_response"`
	ToolOutput    json.RawMessage `json:"tool_output"`
	ErrorMessage  string          `json:"error_message"`
}

// toolInput holds the arguments that we read, of every client's tools.
type toolInput struct {
	Command      string   `json:"command"`
	InBackground bool     `json:"run_in_background"`
	IsBackground bool     `json:"is_background"`
	FilePath     string   `json:"file_path"`
	CamelPath    string   `json:"filePath"`
	NotebookPath string   `json:"notebook_path"`
	Path         string   `json:"path"`
	Files        []string `json:"files"`

	Todos     []todoInput `json:"todos"`
	Plan      []todoInput `json:"plan"`
	Subject   string      `json:"subject"`
	TaskID    string      `json:"taskId"`
	Status    string      `json:"status"`
	Objective string      `json:"objective"`
	Intent    string      `json:"strategic_intent"`
}

type todoInput struct {
	Content     string `json:"content"`
	Description string `json:"description"`
	Step        string `json:"step"`
	Status      string `json:"status"`
}

// toolResult holds what we read of a tool's answer.
type toolResult struct {
	Stdout      *string `json:"stdout"`
	Interrupted bool    `json:"interrupted"`
	ExitCode    *int    `json:"exitCode"`
	ForModel    string  `json:"llmContent"`
	Plan        string  `json:"plan"`
	Task        struct {
		ID string `json:"id"`
	} `json:"task"`
	Error json.RawMessage `json:"error"`
}

// A toolCall is what an agent did in one step.
type toolCall struct {
	name   string // in lower case, without underscores
	input  toolInput
	result toolResult
	// failure is the client's word on a call that failed.
	failure string
	script  shell.Script
}

func (p payload) toolCall() toolCall {
	c := toolCall{
		name:    strings.ToLower(strings.ReplaceAll(cmp.Or(p.ToolName, p.CamelToolName), "_", "")),
		input:   decodeLoosely[toolInput](p.ToolInput, p.ToolArgs),
		result:  decodeLoosely[toolResult](p.ToolResponse, p.ToolOutput),
		failure: p.ErrorMessage,
	}
	_ = json.Unmarshal(p.Error, &c.failure) // mostly there is none
	if !c.isEdit() {
		c.script = shell.Parse(c.input.Command)
	}
	return c
}

// decodeLoosely takes what it can from each spelling. Some clients send an object as a
// string of JSON.
func decodeLoosely[T toolInput | toolResult](spellings ...json.RawMessage) (value T) {
	for _, data := range spellings {
		var encoded string
		if bytes.HasPrefix(data, []byte(`"{`)) && json.Unmarshal(data, &encoded) == nil {
			data = json.RawMessage(encoded)
		}
		_ = json.Unmarshal(data, &value)
	}
	return value
}

var editTools = []string{
	"edit", "multiedit", "write", "notebookedit", "applypatch", "writefile", "replace", "create", "strreplace", "strreplaceeditor",
	"editfile", "editfiles", "createfile", "replacestringinfile", "delete",
}

func (c toolCall) isEdit() bool {
	return slices.Contains(editTools, c.name) && c.input.Command != "view"
}

func (c toolCall) isCommand() bool {
	return c.input.Command != "" && !slices.Contains(editTools, c.name)
}

// changesFiles guesses from the call alone, since asking git would cost more than the whole
// hook may. The stop hook looks at the files themselves.
func (c toolCall) changesFiles() bool {
	return c.isEdit() && c.failure == "" && c.result.Error == nil || c.script.WritesFiles()
}

// paths returns the files that the call names, as it spells them.
func (c toolCall) paths() []string {
	paths := slices.Clone(c.input.Files)
	if path := cmp.Or(c.input.FilePath, c.input.CamelPath, c.input.NotebookPath, c.input.Path); path != "" {
		paths = append(paths, path)
	}
	for line := range strings.Lines(c.input.Command) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, isPatch := strings.CutPrefix(line, header); isPatch {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// opened returns the files that the call reads or edits.
func (c toolCall) opened() []string {
	if slices.Contains(editTools, c.name) || slices.Contains([]string{"read", "readfile", "view"}, c.name) {
		return c.paths()
	}
	return c.script.Opens()
}

// exitCode is nil where the client does not tell, as Codex never does.
func (c toolCall) exitCode() *int {
	var code int
	if _, err := fmt.Sscanf(c.failure, "Exit code %d", &code); err == nil {
		return &code
	}
	if at := strings.LastIndex(c.result.ForModel, "\nExit Code: "); at >= 0 {
		if _, err := fmt.Sscanf(c.result.ForModel[at+1:], "Exit Code: %d", &code); err == nil {
			return &code
		}
	}
	hasNotEnded := c.input.InBackground || c.input.IsBackground || c.result.Interrupted
	geminiPassed := strings.Contains(c.result.ForModel, "Output: ") && !strings.Contains(c.result.ForModel, "\nSignal: ") && c.result.Error == nil
	if !hasNotEnded && c.failure == "" && (c.result.Stdout != nil || geminiPassed) {
		return cmp.Or(c.result.ExitCode, &code)
	}
	return c.result.ExitCode
}

// hasFailed reports whether the call is known to have failed.
func (c toolCall) hasFailed() bool {
	return c.failure != "" || conversation.TrailCommand{ExitCode: c.exitCode()}.HasFailed()
}

// updatePlan follows the client's own to-do tools, where they are on.
func (c toolCall) updatePlan(t *trail.Trail) {
	var steps []conversation.PlanStep
	for _, todo := range slices.Concat(c.input.Todos, c.input.Plan) {
		steps = append(steps, conversation.PlanStep{Text: cmp.Or(todo.Content, todo.Step, todo.Description), State: todo.Status})
	}
	switch aim := cmp.Or(c.input.Objective, c.input.Intent); {
	case c.name == "todowrite" || c.name == "writetodos" || c.name == "updateplan":
		t.SetPlan(steps)
	case c.name == "taskcreate" || c.name == "taskupdate":
		t.ChangeStep(conversation.PlanStep{ID: cmp.Or(c.input.TaskID, c.result.Task.ID), Text: c.input.Subject, State: c.input.Status})
	case c.name == "exitplanmode":
		t.SetPlan(stepsOf(c.result.Plan))
	case (c.name == "creategoal" || c.name == "updatetopic") && len(t.Plan) == 0:
		t.ChangeStep(conversation.PlanStep{ID: "goal", Text: aim, State: "in_progress"})
	case c.name == "updategoal":
		t.ChangeStep(conversation.PlanStep{ID: "goal", State: c.input.Status})
	}
}

// stepsOf returns the list items of a plan in Markdown, or else the whole of it.
func stepsOf(plan string) (steps []conversation.PlanStep) {
	for line := range strings.Lines(plan) {
		marker, step, _ := strings.Cut(line, " ")
		if marker == "-" || marker == "*" || len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "." {
			steps = append(steps, conversation.PlanStep{Text: step})
		}
	}
	if steps == nil {
		return []conversation.PlanStep{{Text: plan}}
	}
	return steps
}
