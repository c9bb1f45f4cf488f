package verify

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

const step = "verify"

// Line is a check's line in verify, end and check.
func Line(ctx context.Context, w *workspace.Workspace, v task.Verdict, code *worktree.WorkTree) (report.Line, error) {
	name := step
	if v.Name != name && v.Name != task.AdHoc {
		name += " " + v.Name
	}
	command := text.Shorten(w.MaskCommand(v.Command), 100)
	var line report.Line
	switch v.State {
	case task.None:
		line = report.Warn(step, "%s has not run (%s)", name, command).Hint("git session verify")
	case task.Outdated:
		var err error
		if v.Since, err = load.SinceRun(ctx, w, v, code); err != nil {
			return line, err
		}
		line = report.Warn(step, "%s is stale: %s (%s)", name, v.WhyStale(), command).Hint("git session verify")
		if len(v.Run.Result.Disturbed) > 0 {
			line.Fix += "; if the check itself writes there, have git ignore it"
		}
	default:
		line = report.OK(step, "%s %s (%s, %s)", name, v.Run.Result.Outcome(), command, duration(v.Run.Result))
		if v.State == task.Fail {
			line.Status = report.StatusWarn
			line.Fix = "fix it, then git session verify"
		}
	}
	if v.State == task.Pass && code.IsSparse() && v.Run.Result.Fingerprint != code.AsCommitted().Fingerprint(v.Paths, v.Run.Result.Outputs) {
		line.Text += "; it proves only what this sparse checkout holds"
	}
	if v.Flaky {
		line.Text += "; flaky: it has both passed and failed on this code"
	}
	if v.Optional && v.State != task.Pass {
		line = report.Skip(step, "%s, but it is not required", line.Text)
	}
	return line, nil
}

// ClosingLines describe the checks in the closing check. Unverified is the user's
// reason for going without a pass, if any, and saved are the checks that end did not run.
func ClosingLines(ctx context.Context, w *workspace.Workspace, c *workspace.Current, unverified string, saved ...task.Check) ([]report.Line, error) {
	verdicts := c.Verdicts()
	gate := verdicts.Gate()
	shown := verdicts.Where(func(v task.Verdict) bool { return v.Configured })
	if len(shown) == 0 { // a recorded result speaks only while it is current
		shown = gate.Deciding.Where(func(v task.Verdict) bool { return v.State != task.Outdated })
	}
	switch {
	case unverified != "" && gate.Proof != task.Proven:
		return []report.Line{report.Skip(step, "not verified, as you chose: %s (last known state: %s)", unverified, gate.State)}, nil
	case len(verdicts) == 0:
		return []report.Line{report.Skip(step, "not verified: no check is configured").Hint(`git session init --check "COMMAND"`)}, nil
	case len(shown) == 0:
		hint := "git session verify"
		if len(w.Trust.Pending(config.ApprovalsForChecks(verdicts.Runnable(w.Journal.IsLocal)))) > 0 {
			hint = "git session trust, then git session verify"
		}
		return []report.Line{report.Skip(step, "not verified: no check is configured here, and the recorded result is stale").Hint(hint)}, nil
	}
	lines := make([]report.Line, len(shown))
	for i, v := range shown {
		var err error
		if lines[i], err = Line(ctx, w, v, c.Code); err != nil {
			return nil, err
		}
		if v.State == task.Pass && slices.ContainsFunc(saved, func(check task.Check) bool { return check.Name == v.Name }) {
			lines[i].Text += notRunAgain
		}
	}
	return lines, nil
}
