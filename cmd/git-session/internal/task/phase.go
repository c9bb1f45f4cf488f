package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// A Phase is where a task is in its life.
type Phase string

// The phases.
const (
	PhaseNew       Phase = "new"
	PhaseOpen      Phase = "open"
	PhasePaused    Phase = "paused"
	PhaseBlocked   Phase = "blocked"
	PhaseHandedOff Phase = "handed-off"
	PhaseMerged    Phase = "merged"
	PhaseDone      Phase = "done"
	PhaseAbandoned Phase = "abandoned"
)

// IsClosed reports whether the task was finished or given up.
func (p Phase) IsClosed() bool { return p == PhaseDone || p == PhaseAbandoned }

// IsOver reports whether no more work is expected on the task's branch.
func (p Phase) IsOver() bool { return p == PhaseMerged || p.IsClosed() }

// A Status is a coarser Phase, which knows nothing of merges and pauses. JSON has both.
type Status string

// The statuses.
const (
	StatusNew        Status = "new"
	StatusInProgress Status = "in-progress"
	StatusBlocked    Status = "blocked"
	StatusReady      Status = "ready-for-handoff"
	StatusDone       Status = "done"
	StatusAbandoned  Status = "abandoned"
)

func (v *View) phase() Phase {
	if v.State.Closed == nil && v.Branch.State == Merged {
		return PhaseMerged
	}
	return v.unmergedPhase()
}

// unmergedPhase is handed-off while a finished handoff covers all the recorded work.
func (v *View) unmergedPhase() Phase {
	s := v.State
	switch {
	case s.IsAbandoned():
		return PhaseAbandoned
	case s.Closed != nil:
		return PhaseDone
	case s.IsEmpty():
		return PhaseNew
	case v.isBlocked():
		return PhaseBlocked
	case s.Pause != nil:
		return PhasePaused
	case s.End != nil && len(s.SinceHandoff) == 0:
		return PhaseHandedOff
	}
	return PhaseOpen
}

func (v *View) isBlocked() bool {
	if slices.ContainsFunc(v.State.Questions, (*Question).IsBlocking) {
		return true
	}
	return v.Counts.Blocked > 0 && len(v.Open()) == 0
}

func (v *View) status() Status {
	switch phase := v.unmergedPhase(); phase {
	case PhaseOpen, PhasePaused:
		return StatusInProgress
	case PhaseHandedOff:
		return StatusReady
	default:
		return Status(phase)
	}
}

// IsAbandoned reports whether the task was closed with a reason for giving it up.
func (s *State) IsAbandoned() bool { return s.Closed != nil && s.Closed.Reason != "" }

// Reopened returns the record that makes a closed task go on.
func Reopened() record.Record { return record.Record{Kind: record.KindResume, Text: "reopened"} }

// GoingOn returns the record that ends a pause.
func GoingOn() record.Record {
	return record.Record{Kind: record.KindResume, Text: "going on after the pause"}
}

// IsFinished reports whether the task is merged, with nothing open and no later work. It then
// needs no command.
func (v *View) IsFinished() bool {
	hasLaterWork := v.Basis.Kind == Here || v.Basis.Kind == OtherWorktree
	return v.Phase == PhaseMerged && !hasLaterWork && !v.HasOpenMatters()
}
