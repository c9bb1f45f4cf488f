package task

import (
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"slices"
)

// Obstacles are what stands between a task and the definition of done. The checks have their
// own [Gate].
type Obstacles struct {
	// Criteria are the acceptance criteria that nobody has marked done.
	Criteria []*Standing
	// Items are the others that are not settled.
	Items     []*Standing
	Questions []*Question
	// Blockers are those that an imported file reported.
	Blockers []*record.Record
}

// Obstacles lists them.
func (v *View) Obstacles() Obstacles {
	isUnmet := func(s *Standing) bool { return s.IsCriterion && s.Recorded() != Done }
	return Obstacles{
		Criteria:  list.Where(v.Criteria, isUnmet),
		Items:     list.Where(v.Items, func(s *Standing) bool { return !s.Settled && !isUnmet(s) }),
		Questions: list.Where(v.State.Questions, (*Question).IsBlocking),
		Blockers:  v.State.List(record.KindBlocker),
	}
}

// HasOpenMatters reports whether, by the records alone, anything is left to do or to decide.
func (v *View) HasOpenMatters() bool {
	o := v.Obstacles()
	isUnfinished := func(s *Standing) bool { return s.State != Stale }
	return len(o.Criteria)+len(o.Questions)+len(o.Blockers) > 0 || slices.ContainsFunc(o.Items, isUnfinished)
}

// Covering returns the end or the close that speaks for a commit with this fingerprint, or nil.
func (s *State) Covering(commit, fingerprint string) *record.Record {
	for _, r := range slices.Backward(s.Records) {
		isFinish := r == s.Closed && !s.IsAbandoned()
		if r.Kind != record.KindEnd && !isFinish {
			continue
		}
		if isFor(r, commit, fingerprint) {
			return r
		}
	}
	return nil
}

func isFor(r *record.Record, commit, fingerprint string) bool {
	if r.Content != "" {
		return r.Content == fingerprint
	}
	// The first release kept only the work tree's fingerprint.
	isSameTree := r.End != nil && r.End.Fingerprint == fingerprint
	return isSameTree || r.Commit == commit
}
