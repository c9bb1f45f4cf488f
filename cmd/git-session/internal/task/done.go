package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// Obstacles are what stands between a task and the definition of done.
type Obstacles struct {
	// Criteria are the acceptance criteria that nobody has marked done.
	Criteria []string
	// Items are the others that are not settled.
	Items     []*Item
	Questions []*Question
	// Blockers are those that an imported file reported.
	Blockers []*record.Record
}

// Obstacles judges the task against the code. The checks have their own [Gate].
func (j *Judge) Obstacles() Obstacles {
	s := j.State
	o := Obstacles{Blockers: s.List(record.KindBlocker)}
	unmarked := make(map[string]bool)
	for _, criterion := range s.Brief().Acceptance {
		key := record.ItemKey(s.Name, criterion)
		if item := s.Item(key); item == nil || item.Recorded() != Done {
			o.Criteria = append(o.Criteria, criterion)
			unmarked[key] = true
		}
	}
	for _, item := range s.Items {
		if !j.Item(item).Settled && !unmarked[item.Key] {
			o.Items = append(o.Items, item)
		}
	}
	for _, q := range s.Questions {
		if q.IsBlocking() {
			o.Questions = append(o.Questions, q)
		}
	}
	return o
}

// Covering returns the end or the close that speaks for a commit with this fingerprint, or nil.
func (s *State) Covering(commit, fingerprint string) *record.Record {
	for _, r := range slices.Backward(s.Records) {
		isFinal := r.Kind == record.KindEnd || r == s.Closed && r.Reason == ""
		// The first release kept only the work tree's fingerprint.
		isSame := r.Content == fingerprint || r.Content == "" && (r.Commit == commit || r.End != nil && r.End.Fingerprint == fingerprint)
		if isFinal && isSame {
			return r
		}
	}
	return nil
}

// FailsStrictly reports whether an item stops the gate for CI: it is open feedback, or
// finished work that the commit lacks. A shallow clone cannot tell gone from absent.
func (j *Judge) FailsStrictly(item *Item) bool {
	switch standing := j.Item(item); standing.Change {
	case Gone, Absent:
		return !j.isHistory(item.Done)
	default:
		return item.Feedback && standing.State == Todo
	}
}

// HasOpenMatters reports whether, by the records alone, anything is left to do or to decide.
func (j *Judge) HasOpenMatters() bool {
	o := j.State.AsRecorded().Obstacles()
	return len(o.Criteria)+len(o.Items)+len(o.Questions)+len(o.Blockers) > 0
}
