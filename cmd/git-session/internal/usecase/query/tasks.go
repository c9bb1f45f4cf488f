package query

import (
	"cmp"
	"context"
	"iter"
	"time"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/step/overview"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// TasksRequest lists tasks.
type TasksRequest struct {
	All        bool `help:"Include closed tasks."`
	Everywhere bool `help:"Cover every repository that you have recorded in. It works outside any."`
}

// Tasks is the result of tasks. A task follows its parent, and the stacks that were
// worked on last come first.
type Tasks struct {
	Tasks    []TaskSummary      `json:"tasks"`
	Overlaps []overview.Overlap `json:"overlaps"`

	isEverywhere bool
}

// A TaskSummary says how a task stands on its own code, and what it waits for.
type TaskSummary struct {
	Repository string      `json:"repository"`
	Task       string      `json:"task"`
	Parent     string      `json:"parent"`
	Depth      int         `json:"depth"`
	Current    bool        `json:"current"`
	Status     task.Status `json:"status"`
	Goal       string      `json:"goal"`
	Next       string      `json:"next"`

	Branch      string    `json:"branch"`
	BranchState task.Life `json:"branch_state"`
	BranchGone  bool      `json:"branch_gone"`
	Worktree    string    `json:"worktree"`
	// Where says what became of the branch, if that needs saying. Command goes there, or
	// closes a task whose branch is merged or gone.
	Where   string `json:"where"`
	Command string `json:"command"`

	Counts packet.Counts   `json:"counts"`
	Tally  packet.Tally    `json:"tally"`
	Verify task.CheckState `json:"verify"`
	packet.Waiting
	Active []packet.Activity `json:"active"`

	Author string    `json:"author"`
	At     time.Time `json:"at,omitzero"`
	Ago    string    `json:"ago"`
}

// ListTasks returns the stacks of some repositories.
func ListTasks(ctx context.Context, repositories iter.Seq[*workspace.Workspace], request TasksRequest) (*Tasks, error) {
	result := &Tasks{Tasks: []TaskSummary{}, Overlaps: []overview.Overlap{}, isEverywhere: request.Everywhere}
	for w := range repositories {
		if err := result.add(ctx, w, request); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (t *Tasks) add(ctx context.Context, w *workspace.Workspace, request TasksRequest) error {
	w.BeginSurvey(ctx)
	states, err := overview.Outlines(ctx, w)
	if err != nil {
		return err
	}
	board, err := overview.Open(ctx, w)
	if err != nil {
		return err
	}
	defer board.Close()
	overlaps, overlapsErr := board.Overlaps(ctx)
	current, err := w.Task(ctx)
	if err := cmp.Or(overlapsErr, err); err != nil {
		return err
	}
	t.Overlaps = append(t.Overlaps, overlaps...)

	var shown []*task.State
	depths := make(map[string]int)
	for _, node := range task.Stacks(states, request.All) {
		shown = append(shown, node.State)
		depths[node.State.Name] = node.Depth
	}
	return board.Judge(ctx, shown, func(s overview.Standing) {
		summary := summarise(w, s)
		summary.Depth = depths[summary.Task]
		summary.Current = summary.Task == current
		t.Tasks = append(t.Tasks, summary)
	})
}

func summarise(w *workspace.Workspace, s overview.Standing) TaskSummary {
	state := s.State
	checklist := packet.ChecklistOf(s.Judge)
	summary := TaskSummary{
		Repository:  w.Repo.WorkTree,
		Task:        state.Name,
		Parent:      state.Parent,
		Status:      s.Status(),
		Goal:        state.CurrentGoal(),
		Next:        s.Next(),
		Branch:      s.Home.Branch,
		BranchState: s.Home.Life,
		Counts:      checklist.Counts,
		Tally:       checklist.Tally,
		Verify:      s.Verify,
		Waiting:     packet.WaitingOf(s.Judge, s.Active, w.Env.Now()),
		Active:      s.Active,
	}
	if state.Closed == nil {
		summary.BranchGone = s.Home.Life == task.BranchGone
		summary.Worktree = s.Home.Worktree
		summary.Where = packet.Whereabouts(s.Home)
		summary.Command = packet.CommandFor(s.Judge, s.Home)
	}
	if last := state.Last(); last != nil {
		summary.Author = last.Who()
		summary.At = last.At
		summary.Ago = text.Ago(last.At, w.Env.Now())
	}
	return summary
}
