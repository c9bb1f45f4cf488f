package task

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// AdHoc is the name of the result of "verify -- COMMAND". No configured check
// can have it.
const AdHoc = "(ad hoc)"

// A Check is a command that proves something about the code.
type Check struct {
	Name     string
	Command  string
	Dir      string   // the folder that Command changes to, if a setting names one
	Paths    []string // empty for the whole work tree
	Timeout  time.Duration
	Optional bool
	// Origin names the place of a command that needs approval, or is empty.
	Origin string

	// commandDigest is set where Command is a recorded one with a credential masked.
	commandDigest string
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
			checks = append(checks, Check{Name: nameFor(command, s.RecordedChecks(), checks), Command: command, Origin: "the brief"})
		}
	}
	return checks
}

// nameFor names a command of the brief by its text, so that its results stay its own
// when the list changes, unless another clone has run it under a name of its own.
func nameFor(command string, recorded, taken []Check) string {
	name := fmt.Sprintf("brief-%.4s", record.Digest(command))
	for _, ran := range recorded {
		isTaken := slices.ContainsFunc(taken, func(c Check) bool { return c.Name == ran.Name })
		if ran.Command == command && ran.Name != AdHoc && len(ran.Paths) == 0 && !isTaken {
			name = ran.Name
		}
	}
	return name
}

// Runnable returns the configured checks, or where there are none, the commands of the
// recorded results. IsLocal tells the records that were written in this clone.
func (vs Verdicts) Runnable(isLocal func(*record.Record) bool) (checks []Check) {
	if configured := vs.Where(func(v Verdict) bool { return v.Configured }); len(configured) > 0 {
		vs = configured
	}
	for _, v := range vs {
		// An ad hoc command that was typed here needs no approval.
		if !v.Configured && (v.Name != AdHoc || !isLocal(v.Run)) {
			v.Origin = "a recorded result"
		}
		if v.commandDigest == "" {
			checks = append(checks, v.Check)
		}
	}
	return checks
}

// MustRun reports whether a check has to run before it can be relied on. What a check
// depends on outside the code may have changed, so only a current pass from the open
// session of this worktree saves a run.
func (v Verdict) MustRun(session string, isLocal func(*record.Record) bool) bool {
	return v.State != Pass || session == "" || v.Run.Session != session || !isLocal(v.Run)
}

// HasPipe reports whether the check's status is that of a pipe's last command alone, so
// that a failure before it would pass.
func (c Check) HasPipe() bool {
	var quote rune
	var bare strings.Builder
	escaped := false
	for _, r := range c.Command {
		switch {
		case escaped:
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == r:
			quote = 0
		case quote == 0:
			bare.WriteRune(r)
		}
	}
	return strings.Contains(strings.ReplaceAll(bare.String(), "||", ""), "|") && !strings.Contains(c.Command, "pipefail")
}

// Label names a check among others.
func (c Check) Label() string {
	if c.Name == AdHoc {
		return text.Shorten(c.Command, 80)
	}
	return c.Name
}

// InFolder returns the line of shell that runs a command in a folder of the work tree. The
// folder is then part of what is approved and recorded.
func InFolder(folder, command string) string {
	if folder == "" || folder == "." {
		return command
	}
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	if strings.ContainsAny(strings.ReplaceAll(command, "&&", ""), ";|&\n") { // not all of it would depend on the cd
		return "cd " + text.Quote(folder) + " || exit; " + command
	}
	return "cd " + text.Quote(folder) + " && " + command
}
