package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// TasksRequest lists tasks.
type TasksRequest struct {
	All bool `help:"Include closed tasks."`
}

// Tasks is the result of tasks. A task follows its parent, and the stacks that were
// worked on last come first.
type Tasks struct {
	Tasks []TaskSummary `json:"tasks"`
}

// A TaskSummary is one line of the tree. A task other than the current one is
// judged by the tip of its branch, or by the work tree if that is gone.
type TaskSummary struct {
	Task       string        `json:"task"`
	Parent     string        `json:"parent"`
	Depth      int           `json:"depth"`
	Current    bool          `json:"current"`
	Status     string        `json:"status"`
	Branch     string        `json:"branch"`
	BranchGone bool          `json:"branch_gone"`
	Counts     packet.Counts `json:"counts"`
	Verify     string        `json:"verify"`
	Author     string        `json:"author"`
	At         time.Time     `json:"at,omitzero"`
	Ago        string        `json:"ago"`
}

// Tasks returns the stacks.
func (s *Session) Tasks(ctx context.Context, request TasksRequest) (*Tasks, error) {
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	states, err := s.allStates(ctx)
	if err != nil {
		return nil, err
	}
	tips, err := s.tree.BranchTips(ctx)
	if err != nil {
		return nil, err
	}
	result := &Tasks{Tasks: []TaskSummary{}}
	for _, node := range task.Stacks(states, request.All) {
		state := node.State
		summary := TaskSummary{Task: state.Name, Parent: state.Parent, Depth: node.Depth, Current: state.Name == v.state.Name, Branch: state.HomeBranch()}
		tip := tips[cmp.Or(summary.Branch, state.Name)]
		summary.BranchGone = tip == "" && summary.Branch != "" && summary.Branch != s.position.Branch && state.Closed == nil
		var code task.Code = v.code
		if state.Closed != nil {
			tip = state.Closed.Commit
		}
		if !summary.Current && tip != "" {
			code = s.codeAt(ctx, state, tip)
		}
		summary.Verify = state.Verify(s.checks(ctx, state), code).State()
		if state.Closed != nil {
			code = nil // its items are history, and cannot go stale
		}
		summary.Status, summary.Counts = state.Status(code), packet.ChecklistOf(state, code, nil).Counts
		if len(state.Records) > 0 {
			last := state.Records[len(state.Records)-1]
			summary.Author, summary.At, summary.Ago = last.Who(), last.At, text.Ago(last.At, s.env.Now())
		}
		result.Tasks = append(result.Tasks, summary)
	}
	return result, nil
}

// allStates folds every task, the most recently changed first.
func (s *Session) allStates(ctx context.Context) ([]*task.State, error) {
	records, err := s.journal.All(ctx)
	byTask := make(map[string][]*record.Record)
	var names []string
	for _, r := range slices.Backward(records) {
		if byTask[r.Task] = append(byTask[r.Task], r); len(byTask[r.Task]) == 1 {
			names = append(names, r.Task)
		}
	}
	states := make([]*task.State, len(names))
	for i, name := range names {
		states[i] = task.Fold(name, byTask[name])
	}
	return states, err
}
