package workspace

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// PendingApprovals lists these checks, the services and the template overrides, as
// far as they are not approved.
func (w *Workspace) PendingApprovals(checks []task.Check) []config.Approval {
	return w.Trust.Pending(slices.Concat(
		config.ApprovalsForChecks(checks),
		config.ApprovalsForServices(w.Settings().Services),
		w.Templates.approvals()))
}

// AskApproval shows the texts on a terminal, and approves them if the user says so.
func (w *Workspace) AskApproval(ctx context.Context, pending []config.Approval) (approved bool, err error) {
	if w.Env.Terminal == nil {
		return false, nil
	}
	var shown strings.Builder
	for _, approval := range pending {
		shown.WriteString(approval.String())
	}
	approved, err = w.Env.Terminal.Confirm(ctx, shown.String()+"This can do anything that you can. Trust it in this clone?")
	if !approved || err != nil {
		return false, err
	}
	return true, w.Trust.Approve(ctx, config.Texts(pending)...)
}

// RequireTrust returns nil only if every one of the texts may run.
func (w *Workspace) RequireTrust(ctx context.Context, approvals []config.Approval) error {
	pending := w.Trust.Pending(approvals)
	if len(pending) == 0 {
		return nil
	}
	if approved, err := w.AskApproval(ctx, pending); approved || err != nil {
		return err
	}
	first := pending[0]
	return fault.Refused(fault.Untrusted, "%s came from %s, and is not approved in this clone: %s",
		first.What, first.Origin, text.Shorten(text.OneLine(first.Text), 200)).Hint("git session trust")
}
