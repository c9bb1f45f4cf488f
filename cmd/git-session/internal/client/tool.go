package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/text"
)

// A ToolCall is what an agent did in one step.
type ToolCall struct {
	ID string
	// Name is in lower case, without underscores.
	Name  string
	Input ToolInput
	// Script is the command line, if it ran one, and ExitCode that of the whole line.
	Script    shell.Script
	ExitCode  *int
	HasFailed bool
	// Plan is what it did to the agent's own plan. Its kind is empty for any other call.
	Plan conversation.Event
}

// ToolInput holds the arguments that we read. Clients name them much alike.
type ToolInput struct {
	Command      string   `json:"command"`
	InBackground bool     `json:"run_in_background"`
	IsBackground bool     `json:"is_background"`
	FilePath     string   `json:"file_path"`
	CamelPath    string   `json:"filePath"`
	NotebookPath string   `json:"notebook_path"`
	Path         string   `json:"path"`
	Files        []string `json:"files"`
	// Patch is set by a client whose patch is not given as the command.
	Patch string `json:"patchText"`
	Todos []Todo `json:"todos"`
	Plan  []Todo `json:"plan"`
}

// A Todo is an entry of a client's to-do tool. It has one of the three texts.
type Todo struct {
	Content     string `json:"content"`
	Description string `json:"description"`
	Step        string `json:"step"`
	Status      string `json:"status"`
}

var (
	editTools = []string{
		"edit", "multiedit", "write", "notebookedit", "applypatch", "patch", "writefile", "replace", "create", "strreplace",
		"strreplaceeditor", "editfile", "editfiles", "createfile", "replacestringinfile", "delete",
	}
	readTools = []string{"read", "readfile", "view"}
	todoTools = []string{"todowrite", "writetodos", "updateplan"}
)

// NewToolCall reads a call's arguments. How it ended is for the client to add.
func NewToolCall(name string, arguments json.RawMessage) ToolCall {
	c := ToolCall{Name: strings.ToLower(strings.ReplaceAll(name, "_", "")), Input: Decode[ToolInput](arguments)}
	switch {
	case slices.Contains(editTools, c.Name):
		c.Input.Patch = cmp.Or(c.Input.Patch, c.Input.Command, Decode[string](arguments))
	case slices.Contains(todoTools, c.Name):
		c.SetPlan(list.Map(slices.Concat(c.Input.Todos, c.Input.Plan), func(todo Todo) conversation.PlanStep {
			return conversation.PlanStep{Text: cmp.Or(todo.Content, todo.Step, todo.Description), State: todo.Status}
		}))
	default:
		c.Script = shell.Parse(c.Input.Command)
		c.Input.Patch = c.Input.Command // a patch may be applied through the shell
	}
	return c
}

// SetPlan notes that the call replaces the agent's plan.
func (c *ToolCall) SetPlan(steps []conversation.PlanStep) {
	c.Plan = conversation.Event{Kind: conversation.Plan, Steps: steps}
}

// ChangeStep notes that the call adds or changes one step of the agent's plan.
func (c *ToolCall) ChangeStep(step conversation.PlanStep) {
	c.Plan = conversation.Event{Kind: conversation.Step, Steps: []conversation.PlanStep{step}}
}

// Exited notes how the command line ended, unless it goes on in the background.
func (c *ToolCall) Exited(code int) {
	if !c.Input.InBackground && !c.Input.IsBackground {
		c.ExitCode = &code
		c.HasFailed = code != 0
	}
}

// ExitedAfter takes the exit code from the last place in a tool's output where a label stands
// before a number, and reports whether there is one.
func (c *ToolCall) ExitedAfter(label, output string) bool {
	at := strings.LastIndex(output, label)
	if at < 0 {
		return false
	}
	var code int
	if _, err := fmt.Sscanf(output[at+len(label):], "%d", &code); err != nil {
		return false
	}
	c.Exited(code)
	return true
}

func (c ToolCall) isEdit() bool {
	return slices.Contains(editTools, c.Name) && c.Input.Command != "view"
}

// ChangesFiles guesses from the call alone, since asking git would cost more than a hook may.
// The stop hook looks at the files themselves.
func (c ToolCall) ChangesFiles() bool {
	if c.isEdit() {
		return !c.HasFailed
	}
	return c.Script.WritesFiles()
}

// Paths returns the files that the call names, as it spells them.
func (c ToolCall) Paths() []string {
	paths := slices.Clone(c.Input.Files)
	if path := cmp.Or(c.Input.FilePath, c.Input.CamelPath, c.Input.NotebookPath, c.Input.Path); path != "" {
		paths = append(paths, path)
	}
	for line := range strings.Lines(c.Input.Patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, isPatch := strings.CutPrefix(line, header); isPatch {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return list.Map(paths, text.NativePath)
}

// Opened returns the files that the call reads or edits.
func (c ToolCall) Opened() []string {
	if slices.Contains(editTools, c.Name) || slices.Contains(readTools, c.Name) {
		return c.Paths()
	}
	return list.Map(c.Script.Opens(), text.NativePath)
}

// Events returns what a log keeps of the call, but for its edits and commits, which need a place.
func (c ToolCall) Events() (events []conversation.Event) {
	if c.Input.Command != "" && !slices.Contains(editTools, c.Name) && !c.Script.IsOnlyOurs() {
		ran := conversation.Event{Kind: conversation.Command, Text: c.Script.WithoutPrivateParts()}
		if c.Script.OwnsExitCode() {
			ran.ExitCode = c.ExitCode
		}
		events = append(events, ran)
	}
	if c.Plan.Kind != "" {
		events = append(events, c.Plan)
	}
	return events
}

// OnlyTouchesFiles reports whether the call reads or edits files, and does nothing else.
func (c ToolCall) OnlyTouchesFiles() bool { return c.isEdit() || slices.Contains(readTools, c.Name) }
