package finish

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// This file holds what end --done adds to a handoff.

// refuseToFinish lists what close would refuse even after a pass, before any check is run. It
// returns nil if there is nothing.
func (p plan) refuseToFinish(ctx context.Context, w *workspace.Workspace, c *workspace.Current, request EndRequest) (*report.Report, error) {
	if !p.closes {
		return nil, nil
	}
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err != nil {
		return nil, err
	}
	obstacles := obstacleLines(view)
	if len(c.Checks) > 0 { // the run will tell of these
		settled := list.Map(list.Where(view.Items, func(s *task.Standing) bool { return s.PassConfirms }), itemLine)
		obstacles = slices.DeleteFunc(obstacles, func(l report.Line) bool { return l.Step == "verify" || slices.Contains(settled, l) })
	}
	if len(obstacles) == 0 {
		return nil, nil
	}
	again := []string{"end", "--done"}
	if request.Summary != "" {
		again = append(again, "-m", string(request.Summary))
	}
	return report.New(obstacles...).Add(report.Skip("close", "%s stays open, and nothing was changed", c.State.Name).Hint("then: " + fix.Session(again...).String())), nil
}

// mayClose asks again once the checks have run.
func (e *ending) mayClose(ctx context.Context) (goOn bool, err error) {
	if !e.plan.closes {
		return true, nil
	}
	view, err := load.Here(ctx, e.w, e.current.State, e.current.Code)
	if err != nil {
		return false, err
	}
	obstacles := obstacleLines(view)
	e.report.Add(obstacles...)
	return len(obstacles) == 0, nil
}

// withdrawBlock takes the task's handoff out of the work tree, and returns the files to commit for that.
func (e *ending) withdrawBlock(ctx context.Context) (toCommit []string, err error) {
	state := e.current.State
	if e.w.Policy().IsQuiet() {
		e.report.Add(clearLines(ctx, e.w, state)...)
		return nil, nil
	}
	if stays, err := blockStaysLine(ctx, e.w, state); stays != nil || err != nil {
		e.report.Add(stays...)
		return nil, err
	}
	fork, err := e.w.ForkPoint(ctx, state)
	if err != nil {
		return nil, err
	}
	path := e.w.Settings().HandoffPath(state.Name)
	if needsCommit, err := takeOutBlock(ctx, e.w, state, path, fork); !needsCommit || err != nil {
		return nil, err
	}
	return []string{path}, nil
}

func (e *ending) close(ctx context.Context) error {
	if !e.plan.closes {
		return nil
	}
	view, err := load.Here(ctx, e.w, e.current.State, e.current.Code)
	if err != nil {
		return err
	}
	closing, _ := closingRecord(view, "", "")
	if err := e.report.Include(e.w.Update(ctx, e.current, func(tx *workspace.Tx) error { return tx.Add(closing) })); err != nil {
		return err
	}
	forgetConversations(ctx, e.w, e.current.State)
	return nil
}
