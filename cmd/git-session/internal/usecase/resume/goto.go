package resume

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// findWork looks for the branch of a task that was last worked on elsewhere. On a terminal, a
// user who named the task is offered the way there, before it is bound to the wrong branch.
func findWork(ctx context.Context, w *workspace.Workspace, request StartRequest, isOnline bool) error {
	if !isOnline && request.Name == "" {
		return nil
	}
	state, err := w.State(ctx)
	if err != nil {
		return err
	}
	branch := state.HomeBranch()
	if branch == "" || branch == w.Position.Branch || state.Closed != nil {
		return nil
	}
	if isOnline {
		if err := remote.AskAbout(ctx, w, []string{branch}); err != nil {
			return err
		}
	}
	if w.Env.Terminal == nil || request.Name == "" || request.On != "" || w.Position.Operation != "" {
		return nil
	}
	homes, err := branches.Homes(ctx, w, []*task.State{state})
	if err != nil || homes[0].SwitchCommand.IsZero() || homes[0].State == task.Merged {
		return err
	}
	return offerSwitch(ctx, w, state.Name, homes[0])
}

func offerSwitch(ctx context.Context, w *workspace.Workspace, name string, home task.BranchInfo) error {
	if home.Worktree != "" { // no program can change its caller's directory
		goesThere, err := w.Env.Terminal.Confirm(ctx, name+" is checked out in "+home.Worktree+". Go there, and leave this branch's task as it is?")
		if goesThere {
			return fault.Refused("elsewhere", "nothing was changed here").Hint("%s", home.SwitchCommand.Then(fix.Session("start")))
		}
		return err
	}
	agreed, err := w.Env.Terminal.Confirm(ctx, name+" was last worked on at "+home.Branch+". Switch to that branch?")
	if !agreed || err != nil {
		return err
	}
	from := ""
	if home.State == task.RemoteOnly {
		from = home.Remote
	}
	if err := w.Tree.Switch(ctx, home.Branch, from); err != nil {
		return fault.Refused("no-branch", "%w", err).Hint("%s", home.SwitchCommand)
	}
	return cmp.Or(w.ReloadSettings(ctx), w.Reposition(ctx)) // the branch may have gained an upstream
}
