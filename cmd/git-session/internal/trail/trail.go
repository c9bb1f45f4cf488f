// Package trail keeps what agents' hooks capture of each conversation. A trail is a
// private file in the worktree's git directory, and never part of a record or a git object.
//
// Capturing needs no workspace, since the hooks that do it start no git.
package trail

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/text"
)

// The bounds of a trail. The lists keep their latest entries, but for the first prompt.
const (
	maxSize     = 16 << 10
	maxPrompts  = 4
	maxSteps    = 15
	maxCommands = 8
	maxFiles    = 30
	maxMessage  = 2000
	maxLine     = 240
)

// AnyBranch stands for a branch that could not be told without git. No branch has that name.
const AnyBranch = "*"

// A Trail is one conversation's, on one branch. Its methods mask and bound what they take.
type Trail struct {
	conversation.Trail
	Conversation string `json:"conversation"`
	Branch       string `json:"branch"`
	// IsCovered says that a handoff came after the last prompt and the last edit. What the
	// agent then says or runs only winds that work up, and is not kept.
	IsCovered bool `json:"covered,omitempty"`
}

func (t *Trail) isOn(names []string) bool {
	return slices.Contains(names, t.Branch) || t.Branch == AnyBranch
}

func kept(words string, limit int) string {
	return text.Abridge(strings.TrimSpace(secret.Scanner{}.Mask(text.Clean(words))), limit)
}

func latest[T any](list []T, count int) []T { return list[max(0, len(list)-count):] }

// Ask begins a turn.
func (t *Trail) Ask(prompt string) {
	prompt = kept(prompt, maxMessage)
	t.State = conversation.Live
	t.IsCovered = false
	t.SaidEarlier = t.Said != ""
	if prompt == "" || len(t.Asked) > 0 && t.Asked[len(t.Asked)-1] == prompt {
		return
	}
	t.Asked = append(t.Asked, prompt)
	if len(t.Asked) > maxPrompts {
		t.Asked = slices.Delete(t.Asked, 1, 2)
	}
}

// Say notes the agent's latest message.
func (t *Trail) Say(message string) {
	if message != "" && !t.IsCovered {
		t.Said = kept(message, maxMessage)
		t.SaidEarlier = false
	}
}

// Ran notes a command. ExitCode may be nil.
func (t *Trail) Ran(script shell.Script, exitCode *int) {
	if t.IsCovered || script.IsOnlyOurs() {
		return
	}
	command := conversation.TrailCommand{Command: kept(text.OneLine(script.WithoutPrivateParts()), maxLine), ExitCode: exitCode}
	others := slices.DeleteFunc(t.Commands, func(c conversation.TrailCommand) bool { return c.Command == command.Command })
	t.Commands = latest(append(others, command), maxCommands)
}

// Edited notes files of the work tree, or with none, that some were edited.
func (t *Trail) Edited(paths ...string) {
	t.IsCovered = false
	for _, path := range paths {
		path = kept(path, maxLine)
		t.Files = append(slices.DeleteFunc(t.Files, func(known string) bool { return known == path }), path)
	}
	t.Files = latest(t.Files, maxFiles)
}

// SetPlan replaces the plan.
func (t *Trail) SetPlan(steps []conversation.PlanStep) {
	t.Plan = nil
	for _, step := range list.First(steps, maxSteps) {
		t.ChangeStep(step)
	}
}

// ChangeStep adds a step, or sets what is given of the one with its id.
func (t *Trail) ChangeStep(step conversation.PlanStep) {
	step = conversation.PlanStep{Text: kept(text.OneLine(step.Text), maxLine), State: kept(step.State, 20), ID: kept(step.ID, 20)}
	i := slices.IndexFunc(t.Plan, func(known conversation.PlanStep) bool { return step.ID != "" && known.ID == step.ID })
	switch {
	case i >= 0 && step.State == "deleted":
		t.Plan = slices.Delete(t.Plan, i, i+1)
	case i >= 0:
		t.Plan[i].Text = cmp.Or(step.Text, t.Plan[i].Text)
		t.Plan[i].State = cmp.Or(step.State, t.Plan[i].State)
	case step.Text != "" && !t.IsCovered:
		step.State = cmp.Or(step.State, "pending")
		t.Plan = latest(append(t.Plan, step), maxSteps)
	}
}

// forget takes out all that was captured.
func (t *Trail) forget() {
	t.Trail = conversation.Trail{Agent: t.Agent, At: t.At, State: t.State}
}

// words returns all that was captured.
func (t *Trail) words() []string {
	words := slices.Concat(t.Asked, t.Files, []string{t.Said})
	for _, step := range t.Plan {
		words = append(words, step.Text)
	}
	for _, c := range t.Commands {
		words = append(words, c.Command)
	}
	return words
}

// IsEmpty reports whether there is nothing to show.
func (t *Trail) IsEmpty() bool { return strings.Join(t.words(), "") == "" }

// encode halves the trail until it is within its size, which only one with every text at
// its longest exceeds.
func (t *Trail) encode() ([]byte, error) {
	for limit := maxMessage / 2; ; limit /= 2 {
		data, err := json.Marshal(t)
		if len(data) <= maxSize || limit == 0 || err != nil {
			return data, err
		}
		for i, prompt := range t.Asked {
			t.Asked[i] = text.Abridge(prompt, limit)
		}
		t.Said = text.Abridge(t.Said, limit)
		t.Files = latest(t.Files, len(t.Files)/2)
		t.Plan = latest(t.Plan, len(t.Plan)/2)
		t.Commands = latest(t.Commands, len(t.Commands)/2)
	}
}
