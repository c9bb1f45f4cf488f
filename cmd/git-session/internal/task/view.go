package task

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A View is all that any screen may say about a task. It is computed once, and only read from then on.
type View struct {
	Inputs
	Name  string
	State *State

	Phase  Phase
	Status Status

	Verdicts Verdicts
	Gate     Gate

	// Items are in the order in which they were added. Criteria has one for each of the brief's,
	// and so shares with Items those that were marked.
	Items, Criteria []*Standing
	Counts          Counts
	Tally           Tally
	// First is the item to work on. It is nil if none is open and free.
	First *Standing

	// Next is nil if there is none, and once the task is merged or closed.
	Next *Next
	// LastNext is what Next was, if the task has been merged since.
	LastNext string
	// Said is what people have said to do next, as far as it stands, the most recent word first.
	Said []Next

	Decisions, Cautions, Tried []Lesson

	byKey map[string]*Standing
}

// Evaluate judges a task. Ask the result's Err before relying on it.
func Evaluate(state *State, in Inputs) *View {
	j := NewJudge(state, in)
	v := &View{Inputs: in, Name: state.Name, State: state, Verdicts: j.Verdicts, Gate: j.Gate}
	v.judgeItems(j)
	v.First = v.InHand(j.isFailing())
	v.Phase = v.phase()
	v.Status = v.status()
	v.findNext(j)
	if !in.Outline {
		v.Decisions = j.Decisions()
		v.Cautions = j.Lessons(record.KindCaution)
		v.Tried = j.Lessons(record.KindTried)
	}
	return v
}

func (v *View) judgeItems(j *Judge) {
	if v.State.Closed != nil && v.Basis.Kind != NamedCommit { // its items are history
		j = j.Of(v.State)
		j.Code = nil
	}
	covers := sync.OnceValue(func() func(string) bool { return j.Code.Covers(v.Gate.Deciding) })
	isUnseen := func(path string) bool { return !covers()(path) }
	v.byKey = make(map[string]*Standing, len(v.State.Items))
	for _, item := range v.State.Items {
		s := j.Item(item)
		s.PassConfirms = s.Change == Edited && !s.IsManual() && !slices.ContainsFunc(slices.Concat(s.Differing, s.Moved), isUnseen)
		v.Items = append(v.Items, s)
		v.byKey[item.Key] = s
		v.Counts.add(s)
		v.Tally.add(s)
	}
	for _, criterion := range v.State.Brief().Acceptance {
		key := record.ItemKey(v.Name, criterion)
		s := v.byKey[key]
		if s == nil {
			s = j.Item(&Item{Key: key, First: &record.Record{Kind: record.KindTodo, Key: key, Text: criterion}})
			v.Tally.add(s)
		}
		s.IsCriterion = true
		v.Criteria = append(v.Criteria, s)
	}
}

// Item returns the item with this key, or nil.
func (v *View) Item(key string) *Standing { return v.byKey[key] }

// Unmarked returns the criteria that nobody has said anything about.
func (v *View) Unmarked() []*Standing {
	return list.Where(v.Criteria, func(s *Standing) bool { return v.byKey[s.Key] == nil })
}

// Having returns the finished items whose change is so.
func (v *View) Having(change Change) []*Standing {
	return list.Where(v.Items, func(s *Standing) bool { return s.Change == change })
}

// Open returns the items to work on.
func (v *View) Open() []*Standing {
	return list.Where(v.Items, func(s *Standing) bool { return s.Open })
}

// Noted returns the ids of what a handoff now would have taken note of: the decisions in
// doubt, and the finished work that is gone.
func (v *View) Noted() (ids []string) {
	for _, d := range v.Decisions {
		if len(d.Doubts) > 0 {
			ids = append(ids, record.Short(d.ID))
		}
	}
	for _, item := range v.Items {
		if item.Change == Gone || item.Change == Edited && item.Loss.Path != "" {
			ids = append(ids, record.Short(item.Done.ID))
		}
	}
	return ids
}

// PauseWords says when, why and where the task was paused, if it is.
func (v *View) PauseWords() string {
	paused := v.State.Pause
	if paused == nil {
		return ""
	}
	line := "paused " + text.Ago(paused.At, v.Now)
	if paused.Pause.Reason != "" {
		line += " (" + paused.Pause.Reason + ")"
	}
	if item := v.State.Item(paused.Key); item != nil {
		line += fmt.Sprintf(" at %q (%s)", text.Shorten(item.First.Text, 120), record.Short(item.Key))
	}
	if paused.Pause.Phase != "" {
		line += ", phase " + paused.Pause.Phase
	}
	switch until := paused.Pause.Until; {
	case until.After(v.Now):
		left := text.Span(max(time.Minute, until.Sub(v.Now).Round(time.Minute)))
		line += fmt.Sprintf("; the wait is not over: %s to go, until %s", left, until.In(v.Now.Location()).Format("Jan 2 15:04 MST"))
	case !until.IsZero():
		line += "; the wait is over"
	}
	return line
}

// NewToReader returns a test for what others have recorded since the reader's last handoff, or
// since the reader joined the task.
func (v *View) NewToReader() func(*record.Record) bool {
	var since *record.Record
	for _, r := range v.State.Records {
		isLandmark := since == nil || r.Kind == record.KindHandoff
		if isLandmark && r.IsBy(v.Reader.Email) {
			since = r
		}
	}
	return func(r *record.Record) bool {
		return since != nil && r.Clock > since.Clock && !r.IsBy(v.Reader.Email) && !r.Provisional
	}
}
