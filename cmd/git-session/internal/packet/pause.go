package packet

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// ReasonCredits is the pause that is not resumed without asking, since going on
// costs money.
const ReasonCredits = "credits"

func (r *review) pause() {
	paused := r.State.Pause
	if paused == nil {
		return
	}
	line := "paused " + text.Ago(paused.At, r.Now)
	if paused.Pause.Reason != "" {
		line += " (" + paused.Pause.Reason + ")"
	}
	fix := "go on; the next record ends the pause"
	if item := r.State.Item(paused.Key); item != nil {
		line += fmt.Sprintf(" at %q (%s)", text.Shorten(item.First.Text, 120), record.Short(item.Key))
		fix = "go on with it, then git session done " + record.Short(item.Key)
	}
	if paused.Pause.Phase != "" {
		line += ", phase " + paused.Pause.Phase
	}
	switch until := paused.Pause.Until; {
	case until.After(r.Now):
		line += fmt.Sprintf("; the wait is not over: %s to go, until %s", text.Span(max(time.Minute, until.Sub(r.Now).Round(time.Minute))), until.In(r.Now.Location()).Format("Jan 2 15:04 MST"))
		fix = "wait, then git session start"
	case !until.IsZero():
		line += "; the wait is over"
	}
	if strings.EqualFold(paused.Pause.Reason, ReasonCredits) {
		line += "; " + Spent(r.State, r.Code)
		fix = "ask the user whether to go on; if so: git session start --yes"
	}
	r.add("paused", fix, "%s", line)
}

// Spent says what is done, what remains and what it has cost.
func Spent(s *task.State, code task.Code) string {
	return fmt.Sprintf("%s; cost so far: %s", ChecklistOf(s, code, nil).Counts, cmp.Or(strings.Join(mapped(s.Costs(), cost), ", "), "none recorded"))
}
