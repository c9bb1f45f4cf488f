package config

import (
	"fmt"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// An Approval is a command or a template that came with the repository, and that
// runs only once the user has approved its exact text.
type Approval struct {
	What   string `json:"what"`
	Origin string `json:"origin"`
	Text   string `json:"text"`
	// IsTemplate says that Text is no command.
	IsTemplate bool `json:"-"`
}

// String shows the exact text. One that holds anything invisible is quoted.
func (a Approval) String() string {
	shown := strings.TrimRight(a.Text, "\n")
	if strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) }) {
		shown = strconv.Quote(shown)
	}
	return fmt.Sprintf("%s, from %s:\n    %s\n", text.OneLine(a.What), a.Origin, strings.ReplaceAll(shown, "\n", "\n    "))
}

// Texts returns the texts of approvals.
func Texts(approvals []Approval) []string {
	var texts []string
	for _, approval := range approvals {
		texts = append(texts, approval.Text)
	}
	return texts
}

// ApprovalsForChecks returns what running the checks needs.
func ApprovalsForChecks(checks []task.Check) []Approval {
	var approvals []Approval
	for _, check := range checks {
		approvals = append(approvals, Approval{What: "check " + check.Name, Origin: check.Origin, Text: check.Command})
	}
	return approvals
}

// ApprovalsForServices returns what bringing up the services needs.
func ApprovalsForServices(services []Service) []Approval {
	var approvals []Approval
	for _, service := range services {
		approvals = append(approvals,
			Approval{What: "the check of service " + service.Name, Origin: service.Check.Origin, Text: service.Check.Text},
			Approval{What: "the start of service " + service.Name, Origin: service.Start.Origin, Text: service.Start.Text})
	}
	return approvals
}

// Pending returns those that the user has yet to approve. It is never nil.
func (t Trust) Pending(approvals []Approval) []Approval {
	pending := []Approval{}
	for _, a := range approvals {
		if a.Origin != "" && a.Text != "" && !t.Allows(a.Text) {
			pending = append(pending, a)
		}
	}
	return pending
}
