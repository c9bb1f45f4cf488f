package task

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// Dropped flags a record that was retracted.
const Dropped = "dropped"

// A Lesson is a decision, a caution or the like, with what is known of whether it holds.
type Lesson struct {
	*record.Record
	// Statement is its text, with the question that it answers.
	Statement string
	// IsRuling says that a person stands behind it.
	IsRuling bool
	// Lapse says why the records themselves have put it out of force, if they have.
	Lapse string
	// IsAbandoned says that it is a decision of a task that was given up.
	IsAbandoned bool
	// Checked says that it has evidence in the code, and that all of that could be looked at.
	Checked bool
	Doubts  []Doubt
	// Fates are those of the paths that it names, as far as they have gone.
	Fates []Fate
}

// Flag says why it may no longer be true.
func (l Lesson) Flag() string {
	switch {
	case l.Lapse != "":
		return l.Lapse
	case l.IsAbandoned:
		return "its task was abandoned"
	case len(l.Doubts) > 0:
		return strings.Join(list.Map(l.Doubts, Doubt.String), "; ")
	}
	return text.List(list.Map(l.Fates, Fate.String))
}

// Decisions checks the decisions that stand.
func (j *Judge) Decisions() []Lesson { return list.Map(j.State.Decisions, j.decision) }

// Lessons checks the records of a kind that stand, such as the cautions.
func (j *Judge) Lessons(kind record.Kind) []Lesson { return list.Map(j.State.List(kind), j.Lesson) }

// Lesson checks any record of the task.
func (j *Judge) Lesson(r *record.Record) Lesson {
	s := j.State
	l := Unchecked(r)
	switch {
	case s.IsDropped(r.ID):
		l.Lapse = Dropped
	case r.Kind == record.KindDecide || r.Kind == record.KindAnswer:
		if d := list.Find(s.Decisions, func(d Decision) bool { return d.ID == r.ID }); d.Record != nil {
			l = j.decision(d)
			l.IsAbandoned = s.IsAbandoned()
		} else if later := list.Find(s.Records, func(later *record.Record) bool { return slices.Contains(later.Supersedes, r.ID) }); later != nil {
			l.Lapse = "replaced by " + record.Short(later.ID)
		} else {
			l.Lapse = "only proposed: --evidence or --by makes it a decision"
		}
	case r.Kind == record.KindDone:
		if item := s.Item(r.Key); item == nil || item.Recorded() != Done {
			l.Lapse = "no longer done"
		}
	default:
		l.Fates = j.fates(r, r.Text)
	}
	return l
}

func (j *Judge) decision(d Decision) Lesson {
	l := Lesson{Record: d.Record, Statement: d.Statement(), IsRuling: d.IsRuling()}
	isUnknown := false
	for _, e := range d.Evidence {
		if e.Kind == record.ByPerson {
			continue
		}
		doubt, isKnown := j.weigh(e, d.Record)
		isUnknown = isUnknown || !isKnown
		l.Checked = !isUnknown
		if doubt != nil {
			l.Doubts = append(l.Doubts, *doubt)
		}
	}
	return l
}

// Unchecked returns a record as a lesson that nobody has held against any code.
func Unchecked(r *record.Record) Lesson { return Lesson{Record: r, Statement: r.Text} }
