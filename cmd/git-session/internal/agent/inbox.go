package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// An inbox is how feedback and answers reach a conversation that is under way.
type inbox struct {
	Task string `json:"task"`
	// Stamp is the journal's at the last look, and Heard the records that were told of by then.
	Stamp string   `json:"stamp"`
	Heard []string `json:"heard"`
}

// news returns the feedback and the answers that have come since the last look. A first
// look at a task tells nothing, since its packet does.
func (h *hook) news(box *inbox) string {
	const maxNews = 5
	stamp := h.glance.Stamp()
	session, _ := workspace.SessionIn(h.own, h.Conversation)
	branch, _ := h.branch()
	name := cmp.Or(session.View.Task, session.Task, branch)
	isFirstLook := name != box.Task
	if stamp == box.Stamp && !isFirstLook {
		return ""
	}
	box.Stamp = stamp
	box.Task = name

	records, _ := h.glance.Read(journal.Task(name)) // a damaged index is mended by the next command
	state := task.Fold(name, records)
	var lines []string
	for _, r := range records {
		line := describeNews(r, records)
		if line == "" || slices.Contains(box.Heard, record.Short(r.ID)) {
			continue
		}
		box.Heard = append(box.Heard, record.Short(r.ID))
		if isOwn := r.Agent == h.client.Name && r.Session == session.ID; !isOwn && !isFirstLook && !state.IsDropped(r.ID) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if extra := len(lines) - maxNews; extra > 0 {
		lines = append(lines[:maxNews], fmt.Sprintf("and %d more: git session status", extra))
	}
	return text.Clean("git-session has news for the task " + text.OneLine(name) + ":\n- " + strings.Join(lines, "\n- "))
}

// describeNews is empty for a record that is neither feedback nor an answer.
func describeNews(r *record.Record, among []*record.Record) string {
	inBrief := func(words string) string { return text.Shorten(text.OneLine(words), 600) }
	switch {
	case r.Kind == record.KindTodo && r.Item != nil && r.Item.Feedback:
		return fmt.Sprintf("feedback from %s: %s [%s]", inBrief(r.Who()), inBrief(r.Text), record.Short(r.Key))
	case r.Kind != record.KindAnswer:
		return ""
	}
	question := "a question"
	if i := slices.IndexFunc(among, func(q *record.Record) bool { return q.ID == r.Target }); i >= 0 {
		question = `"` + inBrief(among[i].Text) + `"`
	}
	verb := "answered"
	if len(r.Evidence) == 0 {
		verb = "proposed an answer to"
	}
	return fmt.Sprintf("%s %s %s: %s", inBrief(r.Who()), verb, question, inBrief(r.Text))
}
