package board

import (
	"fmt"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"strings"
)

// A Glance is a task in one line, for a prompt or an agent's status line.
type Glance struct {
	Task   string          `json:"task"`
	Status task.Status     `json:"status"`
	Phase  task.Phase      `json:"phase"`
	Paused bool            `json:"paused"`
	Tally  task.Tally      `json:"tally"`
	Verify task.CheckState `json:"verify"`
	Next   string          `json:"next"`
	Empty  bool            `json:"empty"`

	pendingNext string
}

// GlanceAt returns the line of a task.
func GlanceAt(v *task.View) *Glance {
	return &Glance{
		Task:        v.Name,
		Status:      v.Status,
		Phase:       v.Phase,
		Paused:      v.State.Pause != nil,
		Tally:       v.Tally,
		Verify:      v.Gate.State,
		Next:        v.LastNext,
		Empty:       v.State.IsEmpty(),
		pendingNext: v.NextText(),
	}
}

func (g *Glance) String() string {
	const maxName, maxNext = 40, 60
	parts := []string{text.Shorten(text.OneLine(g.Task), maxName)}
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	add(g.Empty, "nothing recorded")
	add(g.Phase.IsClosed(), "closed")
	add(g.Phase == task.PhaseMerged, "merged")
	add(g.Phase == task.PhaseBlocked, "BLOCKED")
	add(g.Paused, "paused")
	add(g.Tally.Total > 0, fmt.Sprintf("%d/%d done", g.Tally.Done, g.Tally.Total))
	add(g.Tally.Undone > 0, fmt.Sprintf("%d %s", g.Tally.Undone, task.Undone))
	add(g.Verify != task.None, "verify "+string(g.Verify))
	add(g.pendingNext != "", "Next: "+text.Shorten(text.OneLine(g.pendingNext), maxNext))
	return strings.Join(parts, " · ") + "\n"
}
