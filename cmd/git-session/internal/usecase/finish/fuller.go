package finish

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/workspace"
)

// sendFullerBlock is for a remote that has just taken the branch and refused the notes, as
// a hosted agent's does. This clone may not last, so the handoff file has to say more.
func (e *ending) sendFullerBlock(ctx context.Context, sent []report.Line) ([]report.Line, error) {
	isNeeded, err := needsFullerBlock(ctx, e.w, e.plan.push())
	if !isNeeded || e.current.State.End == nil || e.current.State.Closed != nil || err != nil {
		return sent, err
	}
	said := report.Skip("handoff", "%s also holds the goal, the decisions, the cautions and the dead ends, since %s refuses the notes",
		e.w.Settings().HandoffPath(e.current.State.Name), e.plan.target.Notes)
	if e.isFuller {
		return append(sent, said), nil
	}
	if e.plan.fate == committed {
		e.plan.work = nil
	}
	e.request.CommitMessage = ""
	if goOn, err := e.commit(ctx); !goOn || err != nil {
		return sent, err
	}
	if _, err := e.recordEnd(ctx); err != nil {
		return sent, err
	}
	e.plan.target.Position = e.w.Position
	again, _ := remote.Send(ctx, e.w, e.plan.push().BranchOnly(), e.again())
	others := slices.DeleteFunc(sent, func(l report.Line) bool { return l.Step == again[0].Step })
	return slices.Concat(again, others, []report.Line{said}), nil
}

// needsFullerBlock is false wherever a setting keeps the notes or the file from the branch's remote.
func needsFullerBlock(ctx context.Context, w *workspace.Workspace, push remote.Plan) (bool, error) {
	if !push.SendsBranch || push.Push != push.Notes || !remote.TakesOnlyBranches(w, push.Notes) {
		return false, nil
	}
	name, err := w.Task(ctx)
	if err != nil {
		return false, err
	}
	return handofffile.IsCommitted(ctx, w, w.Settings().HandoffPath(name))
}
