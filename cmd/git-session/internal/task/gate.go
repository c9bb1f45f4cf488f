package task

// A Proof is the answer to "is this content proven?".
type Proof int

// The answers.
const (
	NothingToProve Proof = iota // no required check speaks for or against it
	Proven
	NotProven
)

// A Gate is what all the checks together say of some content. Every command that
// depends on the checks asks it.
type Gate struct {
	Proof Proof
	// State is the same answer as the JSON and the trailer give it.
	State CheckState
	// Deciding are the verdicts that it rests on.
	Deciding Verdicts
}

// Gate sums up the verdicts. An optional check can prove content where no other
// does, and never counts against it.
func (vs Verdicts) Gate() Gate {
	deciding := vs.deciding()
	gate := Gate{State: deciding.sum(), Deciding: deciding}
	switch {
	case gate.State == Pass:
		gate.Proof = Proven
	case gate.IsOptional():
		gate.State = None
	case gate.State == Fail, len(deciding) > 0 && deciding[0].Configured:
		gate.Proof = NotProven
	}
	return gate
}

// IsOpen reports whether a handoff may go on.
func (g Gate) IsOpen() bool { return g.Proof != NotProven }

// Suffices reports whether the checks let work count as finished: they have passed, or
// none is required.
func (g Gate) Suffices() bool { return g.Proof == Proven || g.IsOptional() }

// IsOptional reports whether there are checks, and none of them is required.
func (g Gate) IsOptional() bool { return len(g.Deciding) > 0 && g.Deciding[0].Optional }

// Speakers returns the deciding verdicts that explain the state: the worst ones.
func (g Gate) Speakers() Verdicts {
	for _, isWorst := range []func(Verdict) bool{
		func(v Verdict) bool { return v.State == Fail },
		func(v Verdict) bool { return v.State == Outdated && !v.Run.Result.Passed() },
		func(v Verdict) bool { return v.State == Outdated },
		func(v Verdict) bool { return v.State == None },
		func(v Verdict) bool { return v.Flaky },
	} {
		if worst := g.Deciding.Where(isWorst); len(worst) > 0 {
			return worst
		}
	}
	return g.Deciding
}

// deciding returns the configured checks if there are any, and of those the required
// ones if there are any.
func (vs Verdicts) deciding() Verdicts {
	for _, counts := range []func(Verdict) bool{
		func(v Verdict) bool { return v.Configured && !v.Optional },
		func(v Verdict) bool { return v.Configured },
		func(v Verdict) bool { return v.Name != AdHoc && !v.Optional },
		func(v Verdict) bool { return v.State != Outdated && !v.Optional },
		func(v Verdict) bool { return !v.Optional },
	} {
		if deciding := vs.Where(counts); len(deciding) > 0 {
			return deciding
		}
	}
	return vs
}

// sum is a pass only if all are.
func (vs Verdicts) sum() CheckState {
	switch {
	case len(vs.In(None)) == len(vs):
		return None
	case len(vs.In(Fail)) > 0:
		return Fail
	case len(vs.In(Pass)) == len(vs):
		return Pass
	}
	return Outdated
}
