package task

import (
	"fmt"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// AdHoc is the name of the result of "verify -- COMMAND". No configured check
// can have it.
const AdHoc = "(ad hoc)"

// A Check is a command that proves something about the code.
type Check struct {
	Name     string
	Command  string
	Paths    []string // empty for the whole work tree
	Timeout  time.Duration
	Optional bool
	// Origin names the place of a command that needs approval, or is empty.
	Origin string
}

// SameCommand reports whether a result came from the check's present command.
func (c Check) SameCommand(result *record.Result) bool {
	return result.Command == c.Command || result.CommandDigest != "" && result.CommandDigest == record.Digest(c.Command)
}

// Checks returns the configured checks and those under the brief's Verification.
func (s *State) Checks(configured []Check) []Check {
	checks := slices.Clone(configured)
	if len(s.briefs) == 0 {
		return checks
	}
	for _, command := range Commands(s.Brief()) {
		if !slices.ContainsFunc(checks, func(c Check) bool { return c.Command == command }) {
			checks = append(checks, Check{Name: s.nameFor(command, checks), Command: command, Origin: "the brief"})
		}
	}
	return checks
}

// nameFor names a command of the brief by its text, so that its results stay its own
// when the list changes, unless another clone has run it under a name of its own.
func (s *State) nameFor(command string, taken []Check) string {
	name := fmt.Sprintf("brief-%.4s", record.Digest(command))
	for _, ran := range s.RecordedChecks() {
		isTaken := slices.ContainsFunc(taken, func(c Check) bool { return c.Name == ran.Name })
		if ran.Command == command && ran.Name != AdHoc && len(ran.Paths) == 0 && !isTaken {
			name = ran.Name
		}
	}
	return name
}

// Runnable returns checks, or where there are none, the commands of the results that
// were recorded. IsLocal tells the records that were written in this clone.
func (s *State) Runnable(checks []Check, isLocal func(id string) bool) []Check {
	if len(checks) > 0 {
		return checks
	}
	for _, check := range s.RecordedChecks() {
		run := s.LatestResults(check.Name).Latest()
		if run.Result.CommandDigest != "" {
			continue // a part of it was masked
		}
		// An ad hoc command that was typed here needs no approval.
		if check.Name != AdHoc || !isLocal(run.ID) {
			check.Origin = "a recorded result"
		}
		checks = append(checks, check)
	}
	return checks
}

// MustRun reports whether a check has to run before it can be relied on. Only a
// current pass from this clone saves a run.
func (v Verdict) MustRun(isLocal func(id string) bool) bool {
	return v.State != Pass || !isLocal(v.Run.ID)
}
