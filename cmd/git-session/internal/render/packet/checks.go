package packet

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// VerifyOf describes a task's checks, and what imported files claim.
func VerifyOf(v *task.View) Verify {
	return Verify{
		State:  v.Gate.State,
		Claims: entry.List(v.State.List(record.KindClaim), v.Now),
		Checks: list.Map(v.Verdicts, func(verdict task.Verdict) Check { return checkOf(verdict, v.Now) }),
	}
}

func checkOf(v task.Verdict, now time.Time) Check {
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
	check.Run = new(entry.Whole(v.Run, now))
	check.Text = describe(v, "on this code", now)
	check.LastResult = task.Fail
	if v.Run.Result.Passed() {
		check.LastResult = task.Pass
	}
	return check
}

// describe says how a verdict's run ended, and whether that holds where it is judged.
func describe(v task.Verdict, where string, now time.Time) string {
	line := v.Run.Result.Outcome() + " " + text.Ago(v.Run.At, now)
	switch {
	case v.State == task.Outdated:
		line = "STALE, " + line + ", but " + v.WhyStale()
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

// verifyLine speaks for the check that explains the overall state.
func (p *Packet) verifyLine() string {
	deciding := p.view.Gate.Deciding
	if len(deciding) == 0 {
		if len(p.Verify.Claims) > 0 {
			return "not verified; there are only claims"
		}
		return "not verified, and no check is configured"
	}
	speaker := p.view.Gate.Speakers()[0]
	for i, v := range p.view.Verdicts {
		isSpeaker := v.Name == speaker.Name && v.Command == speaker.Command
		isAmongPasses := speaker.State == task.Pass && v.State == task.Pass && !v.Flaky && v.Configured && !v.Optional
		p.Verify.Checks[i].InHeadline = isSpeaker || isAmongPasses
	}
	line := checkOf(speaker, p.view.Now).Text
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
		known = verdictWords(speakers) + " (" + text.List(list.Map(speakers, func(v task.Verdict) string { return text.Shorten(v.Command, 100) })) + ")"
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
