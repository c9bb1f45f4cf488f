// Package task folds a task's records into its state, and evaluates that against
// the code to give the one [View] that every screen reads. It is pure: the same set of records gives the same state, in
// whatever order they arrived and whatever became of their commits.
package task

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// State is what a task's records amount to. Its lists are oldest first.
type State struct {
	Name   string
	Parent string
	// Records holds every record, dropped ones too.
	Records []*record.Record

	Goal      *record.Record
	Closed    *record.Record
	Pause     *record.Record // until work goes on
	Items     []*Item
	Decisions []Decision
	Questions []*Question
	Steps     []*Step

	// Handoffs are those that nothing supersedes. More than one means that they
	// were concurrent.
	Handoffs Register
	// End is what became of the latest handoff, or nil while that is unfinished.
	End *record.Record
	// Carried are the ends whose pushed snapshot is still needed. Kept are those
	// that left uncommitted work behind, the latest of each worktree.
	Carried, Kept []*record.Record
	// SinceHandoff is the work that no handoff covers.
	SinceHandoff []*record.Record
	// Reported is a provisional handoff, which is later than all of Handoffs. It may be nil.
	Reported *record.Record

	stored *State
	briefs Register
	// latestNext is the pause or the note that has set Next since the last handoff.
	latestNext  *record.Record
	latestAdHoc *record.Record
	finishes    []*record.Record
	// handoffClocks are those of the last two handoffs that were finished.
	handoffClocks [2]int64
	confirmations map[string][]confirmation
	results       map[string]*series
	items         map[string]*Item
	lists         map[record.Kind][]*record.Record
	texts         map[record.Kind]map[string]*record.Record // built on demand
	dropped       map[string]bool
	applied       map[string]bool // ids of records that others may supersede
}

// Fold returns the state of the named task. It sorts records in place.
func Fold(name string, records []*record.Record) *State {
	slices.SortFunc(records, record.Compare)
	s := &State{
		Name:    name,
		Records: records,
		results: make(map[string]*series),
		items:   make(map[string]*Item),
		lists:   make(map[record.Kind][]*record.Record),
		texts:   make(map[record.Kind]map[string]*record.Record),
		dropped: droppedIDs(records),
		applied: make(map[string]bool),

		confirmations: make(map[string][]confirmation),
	}
	for _, r := range records {
		if !s.dropped[r.ID] {
			s.apply(r)
		}
	}
	return s
}

// droppedIDs goes backwards, so that dropping a drop undoes it.
func droppedIDs(sorted []*record.Record) map[string]bool {
	dropped := make(map[string]bool)
	for _, r := range slices.Backward(sorted) {
		if r.Kind == record.KindDrop && !dropped[r.ID] {
			dropped[r.Target] = true
		}
	}
	dropSpentCopies(sorted, dropped)
	return dropped
}

// dropSpentCopies drops what was taken from a handoff's block once that handoff's own notes
// are here, unless a later record is about the copy.
func dropSpentCopies(records []*record.Record, dropped map[string]bool) {
	for _, copied := range records {
		if copied.Source == nil || copied.Source.Handoff == "" {
			continue
		}
		isOriginal := func(r *record.Record) bool {
			return r.Kind == record.KindHandoff && strings.HasPrefix(r.ID, copied.Source.Handoff)
		}
		isAboutCopy := func(r *record.Record) bool { return r.Target == copied.ID || slices.Contains(r.Supersedes, copied.ID) }
		if slices.ContainsFunc(records, isOriginal) && !slices.ContainsFunc(records, isAboutCopy) {
			dropped[copied.ID] = true
		}
	}
}

// Add folds in a record that is newer than all the others.
func (s *State) Add(r *record.Record) {
	s.Records = append(s.Records, r)
	if r.Kind == record.KindDrop {
		*s = *Fold(s.Name, s.Records)
		return
	}
	s.apply(r)
}

// With returns a new state that has provisional records after the stored ones.
func (s *State) With(provisional []record.Record) *State {
	if len(provisional) == 0 {
		return s
	}
	fuller := Fold(s.Name, slices.Clone(s.Records))
	fuller.stored = s
	for _, r := range provisional {
		r.Provisional = true
		r.Task = s.Name
		r.Clock = record.MaxClock
		fuller.Add(&r)
	}
	return fuller
}

// Stored returns the state without its provisional records.
func (s *State) Stored() *State { return cmp.Or(s.stored, s) }

func (s *State) apply(r *record.Record) {
	if r.Kind.IsWork() && !r.IsConfirmation() && !r.Provisional {
		s.SinceHandoff = append(s.SinceHandoff, r)
		s.Pause = nil
	}
	switch r.Kind {
	case record.KindGoal:
		s.Goal = r
	case record.KindBrief:
		s.supersede(&s.briefs, r)
		s.settleScopeQuestions()
	case record.KindTodo, record.KindDone, record.KindBlock, record.KindSkip, record.KindReopen, record.KindTake:
		s.applyItem(r)
	case record.KindDecide, record.KindAsk, record.KindAnswer:
		s.applyDecision(r)
	case record.KindVerify:
		s.applyResult(r)
	case record.KindConfirm:
		s.applyConfirmation(r)
	case record.KindNext:
		if r.Source == nil {
			s.latestNext = r
		} else {
			s.appendText(r)
		}
	case record.KindOnce:
		s.applyStep(r)
	case record.KindPause, record.KindHandoff, record.KindEnd, record.KindRestore:
		s.applyHandoff(r)
	case record.KindStack:
		s.Parent = r.Key
	case record.KindClose:
		s.Closed = r
		s.Pause = nil
		s.SinceHandoff = nil
		s.Kept = nil
	case record.KindResume:
		s.Closed = nil
		s.Pause = nil
	default:
		s.appendText(r)
	}
}

func (s *State) appendText(r *record.Record) {
	s.lists[r.Kind] = append(s.lists[r.Kind], r)
	if known := s.texts[r.Kind]; known != nil {
		known[text.Normal(r.Text)] = r
	}
}

// List returns the records of a kind that only adds up, such as notes.
func (s *State) List(kind record.Kind) []*record.Record { return s.lists[kind] }

// Find returns the record in List(kind) that has the same text, or nil.
func (s *State) Find(kind record.Kind, wanted string) *record.Record {
	if s.texts[kind] == nil {
		s.texts[kind] = make(map[string]*record.Record, len(s.lists[kind]))
		for _, r := range s.lists[kind] {
			s.texts[kind][text.Normal(r.Text)] = r
		}
	}
	return s.texts[kind][text.Normal(wanted)]
}

// IsDropped reports whether a record was retracted.
func (s *State) IsDropped(id string) bool { return s.dropped[id] }

// IsEmpty reports whether nothing but the task's name and place is recorded.
func (s *State) IsEmpty() bool {
	return !slices.ContainsFunc(s.Records, func(r *record.Record) bool {
		return r.Kind != record.KindBind && r.Kind != record.KindStack
	})
}

// IsBoundToCode reports whether any record has to be judged against the contents
// of files.
func (s *State) IsBoundToCode() bool {
	return slices.ContainsFunc(s.Records, func(r *record.Record) bool {
		return r.Result != nil || r.End != nil || r.Source != nil || r.Kind == record.KindDone || len(r.Evidence) > 0 || len(r.Files) > 0
	})
}

// A Register holds the records of one series that nothing supersedes.
type Register []*record.Record

// Latest returns the newest, or nil.
func (reg Register) Latest() *record.Record {
	if len(reg) == 0 {
		return nil
	}
	return reg[len(reg)-1]
}

// IDs returns what the next record of the series must supersede.
func (reg Register) IDs() []string {
	var ids []string
	for _, r := range reg {
		ids = append(ids, r.ID)
	}
	return ids
}

func (s *State) supersede(reg *Register, r *record.Record) {
	// A link that was dropped or redacted no longer says what it superseded, so
	// take it to be everything, lest old records come back as concurrent.
	brokenChain := slices.ContainsFunc(r.Supersedes, func(id string) bool { return !s.applied[id] })
	*reg = append(slices.DeleteFunc(*reg, func(old *record.Record) bool {
		return brokenChain || slices.Contains(r.Supersedes, old.ID)
	}), r)
	s.applied[r.ID] = true
}

// HasImported reports whether any record came from a file.
func (s *State) HasImported(path string) bool {
	return slices.ContainsFunc(s.Records, func(r *record.Record) bool { return r.Source != nil && r.Source.Path == path })
}
