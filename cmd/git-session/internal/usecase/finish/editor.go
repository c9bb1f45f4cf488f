package finish

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// nextLabel begins a line of the form that holds a Next.
const nextLabel = "Next:"

// editDraft lets the user change the handoff's words in git's editor.
func editDraft(ctx context.Context, w *workspace.Workspace, handoff *record.Record, state *task.State) error {
	form := handoff.Text + "\n\n"
	for _, next := range orElse(handoff.Handoff.Next, []string{""}) {
		form += nextLabel + " " + text.OneLine(next) + "\n"
	}
	form += "\n# Say where the work stands, and after \"Next:\" what to do first.\n# Lines that begin with # are left out. An empty summary stops here.\n"
	if previous := state.SaidNext(); len(previous) > 0 && len(handoff.Handoff.Next) == 0 {
		form += "# The previous Next was: " + text.OneLine(previous[0].Text) + "\n"
	}
	edited, err := w.Edit(ctx, workspace.HandoffForm, form+offerLastMessage(ctx, w))
	if err != nil {
		return err
	}
	_ = w.WorktreeDir.Remove(workspace.HandoffForm) // it may quote the trail, and has served
	drafted := handoff.Handoff.Next
	handoff.Text, handoff.Handoff.Next = readForm(edited)
	if !slices.Equal(drafted, handoff.Handoff.Next) {
		handoff.Handoff.NextItem = ""
	}
	if handoff.Text == "" {
		return fault.Refused("aborted", "the summary is empty, so nothing was recorded").Hint(endHint)
	}
	return nil
}

// offerLastMessage gives an agent's last words as a comment, so that they are published
// only if the user takes them.
func offerLastMessage(ctx context.Context, w *workspace.Workspace) string {
	_, conversations := trail.OnBranch(ctx, w, w.Position.Branch)
	for _, t := range conversations {
		if t.Said != "" && !t.IsCovered {
			return "#\n# " + t.Agent + " said last, unchecked; to use it, remove the # before it:\n# " + text.OneLine(t.Said) + "\n"
		}
	}
	return ""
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
