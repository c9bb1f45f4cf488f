package packet

import (
	"cmp"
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
		check := Check{
			Name:     v.Name,
			Command:  v.Command,
			State:    v.State,
			Flaky:    v.Flaky,
			Required: v.Configured && !v.Optional,
			Text:     "not run yet",
		}
		check.Verdict = verdictWords(task.Verdicts{v})
		if v.Run == nil {
			return check
		}
		check.Run = new(Whole(v.Run, now))
		check.Text = describe(v, changedSince[v.Run.ID], "on this code", now)
		check.LastResult = task.Fail
		if v.Run.Result.Passed() {
			check.LastResult = task.Pass
		}
		return check
	})
}

// describe says how a verdict's run ended, and whether that holds where it is judged.
func describe(v task.Verdict, changed []string, where string, now time.Time) string {
	line := Outcome(v.Run.Result) + " " + text.Ago(v.Run.At, now)
	switch {
	case v.State == task.Outdated:
		line = "STALE, " + line + ", but " + WhyStale(v, changed)
	case v.State == task.Fail && !v.Optional:
		line = "FAIL, " + line + " " + where
	default:
		line += " " + where
	}
	if v.Flaky {
		line += "; flaky: it has both passed and failed"
	}
	return line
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
	deciding := f.Verdicts.Gate().Deciding
	if len(deciding) == 0 {
		if len(p.Verify.Claims) > 0 {
			return "not verified; there are only claims"
		}
		return "not verified, and no check is configured"
	}
	speaker := f.Verdicts.Gate().Speakers()[0]
	for i, v := range f.Verdicts {
		isSpeaker := v.Name == speaker.Name && v.Command == speaker.Command
		p.Verify.Checks[i].InHeadline = isSpeaker || speaker.State == task.Pass && v.State == task.Pass && !v.Flaky && v.Configured && !v.Optional
	}
	line := Checks(task.Verdicts{speaker}, f.ChangedSince, f.Now)[0].Text
	switch {
	case speaker.Optional && speaker.State != task.Pass:
		return "no check is required; " + speaker.Name + ": " + line
	case speaker.State == task.None && p.Verify.State == task.Outdated:
		return "STALE, " + speaker.Name + " has not run yet"
	case len(deciding) > 1 && speaker.State == task.Pass && !speaker.Flaky:
		return fmt.Sprintf("all %d checks passed on this code", len(deciding))
	case len(deciding) > 1 && speaker.State != task.None:
		return line + " (" + speaker.Label() + ")"
	case speaker.State == task.Outdated:
		return line
	}
	return line + " (" + text.Shorten(speaker.Command, 80) + ")"
}

// verdictWords says, with no relative time, how some checks stand on some content. The
// first speaks for them.
func verdictWords(verdicts task.Verdicts) string {
	var words string
	switch v := verdicts[0]; {
	case v.State == task.Pass:
		words = "passed"
	case v.State == task.Fail:
		words = "FAILED"
	case v.State == task.None:
		words = "not run"
	case v.Run.Result.Passed():
		words = "last ran on other content"
	default:
		words = "last run FAILED, on other content"
	}
	if slices.ContainsFunc(verdicts, func(v task.Verdict) bool { return v.Flaky }) {
		words += ", but flaky"
	}
	return words
}

// CommitVerdict says what a gate says of a commit, for a document that is kept. Unverified
// is the user's reason for running no check, if any.
func CommitVerdict(gate task.Gate, unverified string) string {
	var known string
	if speakers := gate.Speakers(); gate.State != task.None {
		known = verdictWords(speakers) + " (" + text.List(mapped(speakers, func(v task.Verdict) string { return text.Shorten(v.Command, 100) })) + ")"
	}
	skipped := "not verified at handoff (" + text.OneLine(unverified) + ")"
	switch {
	case unverified != "" && known != "":
		return skipped + "; last known: " + known
	case unverified != "":
		return skipped
	case gate.State == task.Outdated:
		return "not verified: " + known
	}
	return cmp.Or(known, "not verified")
}
