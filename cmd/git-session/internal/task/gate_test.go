package task

import (
	"testing"

	"git-session/cmd/git-session/internal/record"
)

func TestGate(t *testing.T) {
	required := func(state CheckState) Verdict {
		return Verdict{Check: Check{Name: "a"}, Configured: true, State: state}
	}
	optional := func(state CheckState) Verdict {
		return Verdict{Check: Check{Name: "b", Optional: true}, Configured: true, State: state}
	}
	recorded := func(state CheckState) Verdict { return Verdict{Check: Check{Name: "c"}, State: state} }
	adHoc := func(state CheckState) Verdict { return Verdict{Check: Check{Name: AdHoc}, State: state} }
	for _, c := range []struct {
		name     string
		verdicts Verdicts
		proof    Proof
		state    CheckState
		suffices bool
	}{
		{"no check", nil, NothingToProve, None, false},
		{"all pass", Verdicts{required(Pass), required(Pass)}, Proven, Pass, true},
		{"one fails", Verdicts{required(Pass), required(Fail)}, NotProven, Fail, false},
		{"one is outdated", Verdicts{required(Pass), required(Outdated)}, NotProven, Outdated, false},
		{"one has not run", Verdicts{required(Pass), required(None)}, NotProven, Outdated, false},
		{"none has run", Verdicts{required(None)}, NotProven, None, false},
		{"an optional one fails", Verdicts{required(Pass), optional(Fail)}, Proven, Pass, true},
		{"the only one is optional, and fails", Verdicts{optional(Fail)}, NothingToProve, None, true},
		{"the only one is optional, and passes", Verdicts{optional(Pass)}, Proven, Pass, true},
		{"ad hoc stands in for nothing", Verdicts{required(None), adHoc(Pass)}, NotProven, None, false},
		{"ad hoc alone", Verdicts{adHoc(Pass)}, Proven, Pass, true},
		{"a recorded failure", Verdicts{recorded(Fail), adHoc(Pass)}, NotProven, Fail, false},
		{"an outdated recorded result", Verdicts{recorded(Outdated)}, NothingToProve, Outdated, false},
	} {
		gate := c.verdicts.Gate()
		if gate.Proof != c.proof || gate.State != c.state || gate.Suffices() != c.suffices || gate.IsOpen() != (c.proof != NotProven) {
			t.Errorf("%s: got proof %d, state %s, suffices %t", c.name, gate.Proof, gate.State, gate.Suffices())
		}
	}
}

func TestMustRun(t *testing.T) {
	isLocal := func(r *record.Record) bool { return r.ID == "here" }
	for _, c := range []struct {
		state        CheckState
		run, session string
		want         bool
	}{
		{Pass, "here", "today", false},
		{Pass, "here", "yesterday", true},
		{Pass, "fetched", "today", true},
		{Fail, "here", "today", true},
		{Outdated, "here", "today", true},
		{None, "", "", true},
	} {
		verdict := Verdict{State: c.state, Run: &record.Record{ID: c.run, Session: c.session}}
		if got := verdict.MustRun("today", isLocal); got != c.want {
			t.Errorf("a %s from %q, %s: got %t", c.state, c.run, c.session, got)
		}
	}
}
