package resume

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/step/facts"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// A Glance is a task in one line, for a prompt or an agent's status line.
type Glance struct {
	Task   string          `json:"task"`
	Status task.Status     `json:"status"`
	Paused bool            `json:"paused"`
	Tally  packet.Tally    `json:"tally"`
	Verify task.CheckState `json:"verify"`
	Next   string          `json:"next"`
	Empty  bool            `json:"empty"`
}

// ShortStatus is Status less the notes, the history, the remote and the trail. It reads changed
// files only if some record depends on them.
func ShortStatus(ctx context.Context, w *workspace.Workspace) (*Glance, error) {
	name, nameErr := w.Task(ctx)
	records, err := w.Journal.Outline(ctx, journal.Task(name))
	if err := cmp.Or(nameErr, err); err != nil {
		return nil, err
	}
	state := task.Fold(name, records)
	judge := state.AsRecorded()
	verify := task.None
	if state.IsBoundToCode() {
		code, err := w.Scan(ctx)
		if err == nil {
			judge, err = w.Judge(ctx, state, code)
		}
		if err != nil {
			return nil, err
		}
		verify = state.Verify(w.Checks(ctx, state), code).Gate().State
	}
	glance := &Glance{
		Task:   state.Name,
		Status: judge.Status(),
		Paused: state.Pause != nil,
		Tally:  packet.ChecklistOf(judge).Tally,
		Verify: verify,
		Next:   judge.Next(),
		Empty:  state.IsEmpty(),
	}
	if !glance.Empty {
		return glance, judge.Err()
	}
	if reported := facts.HandoffInFile(ctx, w, state); reported != nil {
		glance.Empty = false
		glance.Status = task.StatusInProgress
		glance.Next = reported.Next
	}
	return glance, judge.Err()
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
	add(g.Status.IsClosed(), "closed")
	add(g.Status == task.StatusBlocked, "BLOCKED")
	add(g.Paused, "paused")
	add(g.Tally.Total > 0, fmt.Sprintf("%d/%d done", g.Tally.Done, g.Tally.Total))
	add(g.Tally.Undone > 0, fmt.Sprintf("%d %s", g.Tally.Undone, packet.Undone))
	add(g.Verify != task.None, "verify "+string(g.Verify))
	add(g.Next != "" && !g.Status.IsClosed(), "Next: "+text.Shorten(text.OneLine(g.Next), maxNext))
	return strings.Join(parts, " · ") + "\n"
}
