package query

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// TasksRequest lists tasks.
type TasksRequest struct {
	All        bool `help:"Include closed tasks."`
	Everywhere bool `help:"Cover every repository that you have recorded in. It works outside any."`
}

// ListTasks returns the stacks of some repositories.
func ListTasks(ctx context.Context, repositories iter.Seq[*workspace.Workspace], request TasksRequest) (*board.Tasks, error) {
	result := &board.Tasks{Tasks: []board.Summary{}, Overlaps: []review.Overlap{}, IsEverywhere: request.Everywhere}
	for w := range repositories {
		if err := addTasks(ctx, w, result, request); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func addTasks(ctx context.Context, w *workspace.Workspace, to *board.Tasks, request TasksRequest) error {
	w.StartStatus(ctx)
	loader := load.New(ctx, w, load.Outline)
	defer loader.Close()
	states, statesErr := branches.Outlines(ctx, w)
	overlaps, err := loader.Overlaps(ctx)
	if err := cmp.Or(statesErr, err); err != nil {
		return err
	}
	to.Overlaps = append(to.Overlaps, overlaps...)
	return eachRow(ctx, w, loader, states, rows{withClosed: request.All, withWords: true}, func(_ *task.View, row board.Summary) { to.Tasks = append(to.Tasks, row) })
}

// rows says which tasks are wanted, and whether their agents' words are.
type rows struct{ withClosed, withWords bool }

// eachRow visits the tasks in the order of their stacks. The current one is among them even if
// only the handoff file tells of it.
func eachRow(ctx context.Context, w *workspace.Workspace, loader *load.Loader, states []*task.State, wanted rows, visit func(*task.View, board.Summary)) error {
	current, err := w.Task(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(states, func(s *task.State) bool { return s.Name == current }) {
		reported, err := load.WithProvisional(ctx, w, task.Fold(current, nil))
		if err != nil {
			return err
		}
		if !reported.IsEmpty() {
			states = slices.Concat([]*task.State{reported.Stored()}, states)
		}
	}
	agents, err := presences(ctx, w)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if !slices.ContainsFunc(states, func(s *task.State) bool { return s.Name == agent.task }) {
			states = append(slices.Clip(states), task.Fold(agent.task, nil))
		}
	}
	nodes := task.Stacks(states, wanted.withClosed)
	return loader.Each(ctx, list.Map(nodes, func(n task.Node) *task.State { return n.State }), func(v *task.View) {
		row := board.Summarise(v, w.Repo.WorkTree)
		row.Depth = nodes[0].Depth
		row.Current = v.Name == current
		nodes = nodes[1:]
		for _, agent := range agents {
			if agent.task == v.Name {
				agent.addTo(&row, v.Now, wanted.withWords)
			}
		}
		visit(v, row)
	})
}
