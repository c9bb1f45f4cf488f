package setup

import (
	"context"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/workspace"
)

// TrustRequest approves what the repository asks to run.
type TrustRequest struct {
	Yes bool `help:"Approve without asking."`
}

// Trusted is the result of trust.
type Trusted struct {
	Approved []config.Approval `json:"approved"`
	// Pending is what was shown and not approved.
	Pending []config.Approval `json:"pending"`
	Error   *fault.Error      `json:"error,omitempty"`
}

// Trust shows what waits for approval, and approves it if the user says so.
func Trust(ctx context.Context, w *workspace.Workspace, request TrustRequest) (*Trusted, error) {
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	pending := w.PendingApprovals(c.Verdicts().Runnable(w.Journal.IsLocal))
	approved := request.Yes || len(pending) == 0
	if approved {
		err = w.Trust.Approve(ctx, config.Texts(pending)...)
	} else {
		approved, err = w.AskApproval(ctx, pending)
	}
	if err != nil {
		return nil, err
	}
	if !approved {
		refusal := fault.Refused(fault.Untrusted, "nothing was approved").Hint("if you trust these texts: git session trust --yes")
		return &Trusted{Approved: []config.Approval{}, Pending: pending, Error: refusal}, nil
	}
	return &Trusted{Approved: pending, Pending: []config.Approval{}}, nil
}
