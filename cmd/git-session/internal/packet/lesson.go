package packet

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Dropped flags a record that was retracted.
const Dropped = "dropped"

// Lesson returns a decision, a caution or the like of any task, and whether it stands there.
// If not, its flag says why.
func Lesson(state *task.State, r *record.Record, now time.Time) (e Entry, stands bool) {
	e = briefly(r, now)
	e.Task = r.Task
	isDecision := r.Kind == record.KindDecide || r.Kind == record.KindAnswer
	decision := slices.IndexFunc(state.Decisions, func(d task.Decision) bool { return d.ID == r.ID })
	replacement := slices.IndexFunc(state.Records, func(later *record.Record) bool { return slices.Contains(later.Supersedes, r.ID) })
	switch {
	case state.IsDropped(r.ID):
		e.Flag = Dropped
	case r.Kind == record.KindDone && state.Item(r.Key).Recorded() != task.Done:
		e.Flag = "no longer done"
	case !isDecision:
		return e, true
	case decision >= 0:
		e.Text = state.Decisions[decision].Statement()
		if state.Closed != nil && state.Closed.Reason != "" {
			e.Flag = "its task was abandoned"
		}
		return e, true
	case replacement >= 0:
		e.Flag = "replaced by " + record.Short(state.Records[replacement].ID)
	default:
		e.Flag = "never decided"
	}
	return e, false
}

// LessonLine gives a lesson in a line, for a reader who knows which file it is about.
func LessonLine(e Entry, limit int) string {
	verb := e.Kind
	if verb == string(record.KindDecide) || verb == string(record.KindAnswer) {
		verb = "decided"
	}
	line := verb + ": " + text.Shorten(text.OneLine(e.Text), limit)
	if e.Flag != "" {
		line += " [" + e.Flag + "]"
	}
	return line
}
