package packet

import (
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"strings"
)

// Digest is what a reader of the merged history wants to know of a task.
func Digest(v *task.View, abandoned bool) string {
	state := v.State
	lines := []string{"Task done"}
	if abandoned {
		lines[0] = "Task abandoned"
	}
	add := func(label, value string) {
		if value != "" && len(lines) < 24 {
			lines = append(lines, label+": "+text.Shorten(text.OneLine(value), 240))
		}
	}
	add("Goal", state.CurrentGoal())
	if h := state.Handoffs.Latest(); h != nil {
		add("Last handoff", h.Text)
	}
	if v.Tally.Total > 0 {
		add("Checklist", v.Tally.String())
	}
	for _, decision := range state.Decisions {
		add("Decided", decision.Statement())
	}
	for _, tried := range state.List(record.KindTried) {
		add("Tried", tried.Text)
	}
	return strings.Join(lines, "\n")
}
