package finish

import (
	"context"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// nextLabel begins a line of the form that holds a Next.
const nextLabel = "Next:"

// editDraft lets the user change the handoff's words in git's editor.
func editDraft(ctx context.Context, w *workspace.Workspace, handoff *record.Record, previous []task.Line) error {
	form := handoff.Text + "\n\n"
	for _, next := range orElse(handoff.Handoff.Next, []string{""}) {
		form += nextLabel + " " + text.OneLine(next) + "\n"
	}
	form += "\n# Say where the work stands, and after \"Next:\" what to do first.\n# Lines that begin with # are left out. An empty summary stops here.\n"
	if len(previous) > 0 && len(handoff.Handoff.Next) == 0 {
		form += "# The previous Next was: " + text.OneLine(previous[0].Text) + "\n"
	}
	edited, err := w.Edit(ctx, workspace.HandoffForm, form)
	if err != nil {
		return err
	}
	handoff.Text, handoff.Handoff.Next = readForm(edited)
	if handoff.Text == "" {
		return fault.Refused("aborted", "the summary is empty, so nothing was recorded").Hint(endHint)
	}
	return nil
}

func readForm(form string) (summary string, next []string) {
	for line := range strings.Lines(form) {
		action, isNext := strings.CutPrefix(line, nextLabel)
		action = strings.TrimSpace(action)
		switch {
		case isNext && action != "":
			next = append(next, action)
		case !isNext && !strings.HasPrefix(line, "#"):
			summary += line
		}
	}
	return strings.TrimSpace(summary), next
}
