package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// A Step is a command that must not be repeated, with one set of inputs.
type Step struct {
	Key     string
	Changes Register
}

func (s *State) applyStep(r *record.Record) {
	step := s.Step(r.Key)
	if step == nil {
		step = &Step{Key: r.Key}
		s.Steps = append(s.Steps, step)
	}
	s.supersede(&step.Changes, r)
}

// Step returns the step with this key, or nil.
func (s *State) Step(key string) *Step {
	if i := slices.IndexFunc(s.Steps, func(step *Step) bool { return step.Key == key }); i >= 0 {
		return s.Steps[i]
	}
	return nil
}

// Current returns the record that gives the step its state. Of concurrent ones,
// the one that most argues against running again wins.
func (s *Step) Current() *record.Record {
	for _, state := range []string{record.StepDone, record.StepStarted} {
		for _, r := range slices.Backward(s.Changes) {
			if r.Step.State == state {
				return r
			}
		}
	}
	return s.Changes.Latest()
}
