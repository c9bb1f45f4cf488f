package packet

import (
	"fmt"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Checks describes verdicts. ChangedSince is as in [Facts], and may be nil.
func Checks(verdicts task.Verdicts, changedSince map[string][]string, now time.Time) []Check {
	return mapped(verdicts, func(v task.Verdict) Check {
		check := Check{Name: v.Name, Command: v.Command, State: v.State, Flaky: v.Flaky, Required: v.Configured && !v.Optional, Text: "not run yet"}
		if v.Run == nil {
			return check
		}
		run := Whole(v.Run, now)
		check.Run, check.LastResult = &run, task.Fail
		if v.Run.Result.Passed() {
			check.LastResult = task.Pass
		}
		check.Text = Outcome(v.Run.Result) + " " + run.Ago
		switch v.State {
		case task.Stale:
			check.Text = "STALE, " + check.Text + ", but " + WhyStale(v, changedSince[v.Run.ID])
		case task.Fail:
			check.Text = "FAIL, " + check.Text + " on this code"
		default:
			check.Text += " on this code"
		}
		if v.Flaky {
			check.Text += "; flaky: it has both passed and failed"
		}
		return check
	})
}

// Outcome says how a run ended.
func Outcome(r *record.Result) string {
	switch {
	case r.TimedOut:
		return "timed out"
	case r.Passed():
		return "passed"
	}
	return fmt.Sprintf("failed with exit %d", r.ExitCode)
}

// WhyStale says why a stale verdict's run no longer counts.
func WhyStale(v task.Verdict, changed []string) string {
	switch result := v.Run.Result; {
	case len(result.Disturbed) > 0:
		return text.List(result.Disturbed) + " changed while it ran"
	case !v.SameCommand(result):
		return "the command has changed since"
	case len(changed) > 0:
		return fmt.Sprintf("%s %s changed since", text.List(changed), text.Agree(len(changed), "has", "have"))
	}
	return "the code has changed since"
}

// verifyLine speaks for the check that explains the overall state.
func verifyLine(f *Facts, p *Packet) string {
	deciding := f.Verdicts.Deciding()
	if len(deciding) == 0 {
		if len(p.Verify.Claims) > 0 {
			return "not verified; there are only claims"
		}
		return "not verified, and no check is configured"
	}
	speaker := slices.Concat(deciding.In(task.Fail), deciding.In(task.Stale), deciding.In(task.None), deciding)[0]
	line := Checks(task.Verdicts{speaker}, f.ChangedSince, f.Now)[0].Text
	switch {
	case speaker.State == task.None && p.Verify.State == task.Stale:
		return "STALE, " + speaker.Name + " has not run yet"
	case len(deciding) > 1 && speaker.State == task.Pass:
		return fmt.Sprintf("all %d checks passed on this code", len(deciding))
	case len(deciding) > 1 && speaker.State != task.None:
		return line + " (" + speaker.Name + ")"
	case speaker.State == task.Stale:
		return line
	}
	return line + " (" + text.Shorten(speaker.Command, 80) + ")"
}
