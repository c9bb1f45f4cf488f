package session

import (
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// checks returns the configured checks and those under the brief's Verification.
func (s *Session) checks(ctx context.Context, state *task.State) []task.Check {
	checks := slices.Clone(s.Settings(ctx).Checks)
	if len(state.Revisions()) == 0 {
		return checks
	}
	for _, command := range task.Commands(state.Brief()) {
		if slices.ContainsFunc(checks, func(c task.Check) bool { return c.Command == command }) {
			continue
		}
		// It is named by its text, so that its results stay its own when the list
		// changes, unless another clone has run it under a name of its own.
		name := fmt.Sprintf("brief-%.4s", record.Digest(command))
		for _, ran := range state.RecordedChecks() {
			taken := slices.ContainsFunc(checks, func(c task.Check) bool { return c.Name == ran.Name })
			if ran.Command == command && ran.Name != task.AdHoc && len(ran.Paths) == 0 && !taken {
				name = ran.Name
			}
		}
		checks = append(checks, task.Check{Name: name, Command: command, Origin: "the brief"})
	}
	return checks
}

// runnableChecks is checks, or where there are none, the commands of the results
// that were recorded.
func (s *Session) runnableChecks(ctx context.Context, state *task.State) []task.Check {
	if checks := s.checks(ctx, state); len(checks) > 0 {
		return checks
	}
	var checks []task.Check
	for _, check := range state.RecordedChecks() {
		if state.LatestResults(check.Name).Latest().Result.CommandDigest != "" {
			continue // a part of it was masked
		}
		// An ad hoc command that was typed here needs no approval.
		if check.Name != task.AdHoc || !s.journal.IsOwn(state.LatestResults(check.Name).Latest().ID) {
			check.Origin = "a recorded result"
		}
		checks = append(checks, check)
	}
	return checks
}
