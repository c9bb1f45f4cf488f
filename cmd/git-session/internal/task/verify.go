package task

import (
	"cmp"
	"maps"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A CheckState is what a check says of some content.
type CheckState string

// The states of a check.
const (
	Pass     CheckState = "pass"
	Fail     CheckState = "fail"
	Outdated CheckState = "stale" // it last ran on other content
	None     CheckState = "none"
)

type series struct {
	runs   []*record.Record
	latest Register
}

func (s *State) applyResult(r *record.Record) {
	key := seriesKey(r.Key, cmp.Or(r.Result.CommandDigest, record.Digest(r.Result.Command)))
	if s.results[key] == nil {
		s.results[key] = new(series)
	}
	series := s.results[key]
	series.runs = append(series.runs, r)
	s.supersede(&series.latest, r)
	if r.Key == AdHoc {
		s.latestAdHoc = r
	}
}

// seriesKey keeps ad hoc results by their command, so that a pass of one never hides the
// failure of another.
func seriesKey(name, commandDigest string) string {
	if name == AdHoc {
		return name + commandDigest
	}
	return name
}

func (s *State) seriesOf(check Check) *series {
	return s.results[seriesKey(check.Name, cmp.Or(check.commandDigest, record.Digest(check.Command)))]
}

// LatestResults returns the results of a check that nothing supersedes.
func (s *State) LatestResults(check Check) Register {
	if series := s.seriesOf(check); series != nil {
		return series.latest
	}
	return nil
}

// Outputs returns the files that the latest runs of all checks left behind.
func (s *State) Outputs() []record.File {
	var outputs []record.File
	for _, name := range slices.Sorted(maps.Keys(s.results)) {
		for _, r := range s.results[name].latest {
			outputs = append(outputs, r.Result.Outputs...)
		}
	}
	return outputs
}

// A Verdict is the state of one check on the present code.
type Verdict struct {
	Check
	Configured bool
	State      CheckState
	Run        *record.Record // the result that gives the state, or nil
	Flaky      bool           // it has both passed and failed on this code
	// Failures counts the latest runs that failed in a row on one item.
	Failures int
	// Since says what has happened since a stale run, if that is known.
	Since string
}

// WhyStale says why a stale verdict's run no longer counts.
func (v Verdict) WhyStale() string {
	switch result := v.Run.Result; {
	case len(result.Disturbed) > 0:
		return text.List(result.Disturbed) + " changed while it ran"
	case !v.SameCommand(result):
		return "the command has changed since"
	}
	return cmp.Or(v.Since, "the code has changed since")
}

// Verdicts is the state of every check.
type Verdicts []Verdict

// Verify judges each configured check, then the other recorded ones. Where no
// check is configured, the recorded commands stand. Otherwise one that is only
// another clone's shows while its result is current, and decides nothing. So does
// an ad hoc one that is not the latest.
func (s *State) Verify(configured []Check, code Files) Verdicts {
	var verdicts Verdicts
	outputs := s.Outputs()
	for _, check := range configured {
		verdict := s.judge(check, code, outputs)
		verdict.Configured = true
		verdicts = append(verdicts, verdict)
	}
	for _, check := range s.RecordedChecks() {
		if slices.ContainsFunc(configured, func(c Check) bool { return s.seriesOf(c) == s.seriesOf(check) }) {
			continue
		}
		verdict := s.judge(check, code, outputs)
		stands := len(configured) == 0 && check.Name != AdHoc || verdict.Run == s.latestAdHoc
		if stands || verdict.State != Outdated {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}

// RecordedChecks returns each check that has a result, as it was last run.
func (s *State) RecordedChecks() []Check {
	var checks []Check
	for _, name := range slices.Sorted(maps.Keys(s.results)) {
		run := s.results[name].latest.Latest()
		checks = append(checks, Check{
			Name:          run.Key,
			Command:       run.Result.Command,
			Paths:         run.Result.Paths,
			Optional:      run.Result.Optional,
			commandDigest: run.Result.CommandDigest,
		})
	}
	return checks
}

func (s *State) judge(check Check, code Files, outputs []record.File) Verdict {
	series := s.seriesOf(check)
	if series == nil {
		return Verdict{Check: check, State: None}
	}
	verdict := Verdict{Check: check, State: Outdated, Run: series.latest.Latest(), Failures: series.failuresInARow()}
	fingerprint := code.Fingerprint(check.Paths, outputs)
	for _, run := range series.runs {
		if run.Result.Fingerprint != fingerprint || len(run.Result.Disturbed) > 0 || !check.SameCommand(run.Result) {
			continue
		}
		state := Fail
		if run.Result.Passed() {
			state = Pass
		}
		verdict.Flaky = verdict.Flaky || verdict.State != Outdated && verdict.State != state
		// The latest run wins, but not over a failure that its writer had not seen.
		if state == Fail || verdict.State != Fail || !slices.Contains(series.latest, verdict.Run) {
			verdict.State = state
			verdict.Run = run
		}
	}
	return verdict
}

func (s *series) failuresInARow() int {
	item := s.runs[len(s.runs)-1].Result.Item
	for count, run := range slices.Backward(s.runs) {
		if run.Result.Passed() || run.Result.Item != item {
			return len(s.runs) - 1 - count
		}
	}
	return len(s.runs)
}

// Where returns the verdicts for which keep is true.
func (vs Verdicts) Where(keep func(Verdict) bool) Verdicts {
	return slices.DeleteFunc(slices.Clone(vs), func(v Verdict) bool { return !keep(v) })
}

// In returns the verdicts that have a state.
func (vs Verdicts) In(state CheckState) Verdicts {
	return vs.Where(func(v Verdict) bool { return v.State == state })
}
