package facts

import (
	"context"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

func addCode(ctx context.Context, w *workspace.Workspace, f *packet.Facts, code *worktree.Scan) (err error) {
	if f.Judge, err = w.Judge(ctx, f.State, code); err != nil {
		return err
	}
	f.Uncommitted = worktree.Paths(code.WorkWithout(f.State.Outputs()))
	f.Verdicts = f.State.Verify(w.Checks(ctx, f.State), code)
	f.Covers = code.Covers(f.Verdicts.Gate().Deciding)
	addApprovals(ctx, w, f)
	f.Other = append(f.Other, verify.PathWarnings(ctx, w, code.Content)...)
	f.ChangedSince = make(map[string][]string)
	for i, v := range f.Verdicts {
		f.Verdicts[i].Command = w.MaskCommand(v.Command)
		if v.State != task.Outdated {
			continue
		}
		if f.ChangedSince[v.Run.ID], err = verify.ChangedSince(ctx, w, v, code); err != nil {
			return err
		}
	}
	return nil
}

// addApprovals counts a command that is only recorded once there is a reason to run it.
func addApprovals(ctx context.Context, w *workspace.Workspace, f *packet.Facts) {
	checks := w.Checks(ctx, f.State)
	if len(f.Verdicts) > 0 && !f.Verdicts.Gate().Suffices() && f.State.Closed == nil {
		checks = f.Verdicts.Runnable(w.Journal.IsLocal)
	}
	for _, approval := range w.PendingApprovals(ctx, checks) {
		f.Untrusted = append(f.Untrusted, approval.What)
	}
}
