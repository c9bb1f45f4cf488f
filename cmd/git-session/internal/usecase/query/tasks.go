package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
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
	Task       string          `json:"task"`
	Parent     string          `json:"parent"`
	Depth      int             `json:"depth"`
	Current    bool            `json:"current"`
	Status     task.Status     `json:"status"`
	Branch     string          `json:"branch"`
	BranchGone bool            `json:"branch_gone"`
	Counts     packet.Counts   `json:"counts"`
	Tally      packet.Tally    `json:"tally"`
	Verify     task.CheckState `json:"verify"`
	Author     string          `json:"author"`
	At         time.Time       `json:"at,omitzero"`
	Ago        string          `json:"ago"`
}

// ListTasks returns the stacks.
func ListTasks(ctx context.Context, w *workspace.Workspace, request TasksRequest) (*Tasks, error) {
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	states, err := allStates(ctx, w)
	if err != nil {
		return nil, err
	}
	tips, err := w.Tree.BranchTips(ctx)
	if err != nil {
		return nil, err
	}
	result := &Tasks{Tasks: []TaskSummary{}}
	for _, node := range task.Stacks(states, request.All) {
		state := node.State
		summary := TaskSummary{
			Task:    state.Name,
			Parent:  state.Parent,
			Depth:   node.Depth,
			Current: state.Name == c.State.Name,
			Branch:  state.HomeBranch(),
		}
		tip := tips[cmp.Or(summary.Branch, state.Name)]
		summary.BranchGone = tip == "" && summary.Branch != "" && summary.Branch != w.Position.Branch && state.Closed == nil
		if err := summary.judge(ctx, w, state, c.Code, tip); err != nil {
			return nil, err
		}
		if len(state.Records) > 0 {
			last := state.Records[len(state.Records)-1]
			summary.Author = last.Who()
			summary.At = last.At
			summary.Ago = text.Ago(last.At, w.Env.Now())
		}
		result.Tasks = append(result.Tasks, summary)
	}
	return result, nil
}

// judge fills in how the task stands on its own code.
func (summary *TaskSummary) judge(ctx context.Context, w *workspace.Workspace, state *task.State, here *worktree.Scan, tip string) error {
	if state.Closed != nil {
		tip = state.Closed.Commit
	}
	judge, err := w.Judge(ctx, state, here)
	if !summary.Current && tip != "" && err == nil {
		judge, err = w.JudgeAt(ctx, state, tip, summary.Branch)
	}
	if err != nil {
		return err
	}
	summary.Verify = state.Verify(w.Checks(ctx, state), judge.Sight).Gate().State
	if state.Closed != nil {
		judge = state.AsRecorded() // its items are history
	}
	checklist := packet.ChecklistOf(judge)
	summary.Status = judge.Status()
	summary.Counts = checklist.Counts
	summary.Tally = checklist.Tally
	return judge.Err()
}

// allStates folds every task, the most recently changed first.
func allStates(ctx context.Context, w *workspace.Workspace) ([]*task.State, error) {
	records, err := w.Journal.All(ctx)
	byTask := make(map[string][]*record.Record)
	var names []string
	for _, r := range slices.Backward(records) {
		byTask[r.Task] = append(byTask[r.Task], r)
		if len(byTask[r.Task]) == 1 {
			names = append(names, r.Task)
		}
	}
	states := make([]*task.State, len(names))
	for i, name := range names {
		states[i] = task.Fold(name, byTask[name])
	}
	return states, err
}

func (t *Tasks) String() string {
	if len(t.Tasks) == 0 {
		return "No open task has records. Begin one with: git session start TASK\n"
	}
	names := make([]string, len(t.Tasks))
	widest := 0
	for i, summary := range t.Tasks {
		names[i] = text.OneLine(summary.Task)
		if summary.Depth > 0 {
			names[i] = strings.Repeat("  ", summary.Depth-1) + "└ " + names[i]
		}
		widest = max(widest, text.Width(names[i]))
	}
	var out strings.Builder
	for i, summary := range t.Tasks {
		mark := " "
		tally := summary.Tally
		if summary.Current {
			mark = "*"
		}
		parts := []string{string(summary.Status), "verify " + string(summary.Verify), cmp.Or(strings.TrimSuffix(text.OneLine(summary.Author)+", "+summary.Ago, ", "), "no records")}
		if tally.Undone > 0 {
			parts = append(parts, fmt.Sprint(tally.Undone, " ", packet.Undone))
		}
		if summary.BranchGone {
			parts = append(parts, "branch "+text.OneLine(summary.Branch)+" is gone")
		}
		fmt.Fprintf(&out, "%s %s%s  %s %d/%d  %s\n", mark, names[i], strings.Repeat(" ", widest-text.Width(names[i])),
			tally.Bar(), tally.Settled(), tally.Total, strings.Join(parts, " · "))
	}
	return out.String()
}
