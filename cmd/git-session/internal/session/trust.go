package session

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/templates"
)

// An Approval is a command or a template that came with the repository, and that
// runs only once the user has approved its exact text.
type Approval struct {
	What   string `json:"what"`
	Origin string `json:"origin"`
	Text   string `json:"text"`
}

// String shows the exact text. One that holds anything invisible is quoted.
func (a Approval) String() string {
	shown := strings.TrimRight(a.Text, "\n")
	if strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) }) {
		shown = strconv.Quote(shown)
	}
	return fmt.Sprintf("%s, from %s:\n    %s\n", text.OneLine(a.What), a.Origin, strings.ReplaceAll(shown, "\n", "\n    "))
}

// TrustRequest approves what the repository asks to run.
type TrustRequest struct {
	Yes bool `help:"Approve without asking."`
}

// Trusted is the result of trust.
type Trusted struct {
	Approved []Approval `json:"approved"`
	// Pending is what was shown and not approved.
	Pending []Approval   `json:"pending"`
	Error   *fault.Error `json:"error,omitempty"`
}

// Trust shows what waits for approval, and approves it if the user says so.
func (s *Session) Trust(ctx context.Context, request TrustRequest) (*Trusted, error) {
	state, err := s.state(ctx)
	if err != nil {
		return nil, err
	}
	pending := s.pendingApprovals(ctx, s.runnableChecks(ctx, state))
	approved := request.Yes || len(pending) == 0
	if !approved {
		if approved, err = s.askApproval(ctx, pending); err != nil {
			return nil, err
		}
	}
	if !approved {
		refusal := fault.Refused("untrusted", "nothing was approved").Hint("if you trust these texts: git session trust --yes")
		return &Trusted{Approved: []Approval{}, Pending: pending, Error: refusal}, nil
	}
	return &Trusted{Approved: pending, Pending: []Approval{}}, s.approve(ctx, pending)
}

func approvalsForChecks(checks []task.Check) []Approval {
	var approvals []Approval
	for _, check := range checks {
		approvals = append(approvals, Approval{"check " + check.Name, check.Origin, check.Command})
	}
	return approvals
}

func approvalsForServices(services []config.Service) []Approval {
	var approvals []Approval
	for _, service := range services {
		approvals = append(approvals,
			Approval{"the check of service " + service.Name, service.Check.Origin, service.Check.Text},
			Approval{"the start of service " + service.Name, service.Start.Origin, service.Start.Text})
	}
	return approvals
}

// pendingApprovals lists these checks, the services and the template overrides,
// as far as they are not approved.
func (s *Session) pendingApprovals(ctx context.Context, checks []task.Check) []Approval {
	approvals := slices.Concat(approvalsForChecks(checks), approvalsForServices(s.Settings(ctx).Services))
	if s.files.Exists(overrideDir) {
		for _, name := range templates.Names() {
			approvals = append(approvals, Approval{"template " + name, overridePath(name), s.override(name)})
		}
	}
	return s.unapproved(approvals)
}

func (s *Session) unapproved(approvals []Approval) []Approval {
	return slices.DeleteFunc(append([]Approval{}, approvals...), func(a Approval) bool { return a.Origin == "" || a.Text == "" || s.trust.Allows(a.Text) })
}

func (s *Session) askApproval(ctx context.Context, pending []Approval) (bool, error) {
	if s.env.Terminal == nil {
		return false, nil
	}
	var shown strings.Builder
	for _, approval := range pending {
		shown.WriteString(approval.String())
	}
	return s.env.Terminal.Confirm(ctx, shown.String()+"This can do anything that you can. Trust it in this clone?")
}

func (s *Session) approve(ctx context.Context, approvals []Approval) error {
	var texts []string
	for _, approval := range approvals {
		texts = append(texts, approval.Text)
	}
	return s.trust.Approve(ctx, texts...)
}

// requireTrust returns nil only if every one of the texts may run.
func (s *Session) requireTrust(ctx context.Context, approvals []Approval) error {
	pending := s.unapproved(approvals)
	if len(pending) == 0 {
		return nil
	}
	approved, err := s.askApproval(ctx, pending)
	if err != nil {
		return err
	}
	if approved {
		return s.approve(ctx, pending)
	}
	return fault.Refused("untrusted", "%s came from %s, and is not approved in this clone: %s", pending[0].What, pending[0].Origin, text.Shorten(text.OneLine(pending[0].Text), 200)).
		Hint("git session trust")
}
