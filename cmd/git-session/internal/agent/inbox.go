package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// An inbox is how what others record reaches a conversation that is under way.
type inbox struct {
	Task string `json:"task"`
	// Stamp is the journal's at the last look, and Heard the records that were told of by then.
	Stamp string   `json:"stamp"`
	Heard []string `json:"heard"`
}

// news returns the feedback, answers, rulings, constraints, cautions and dead ends that have come since the last look. A first
// look at a task tells nothing, since its packet does.
func (h *hook) news(box *inbox) string {
	const maxNews = 8
	stamp := h.glance.Stamp()
	session, _ := workspace.SessionIn(h.own, h.Conversation)
	branch, _ := h.Branch()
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
	for _, news := range newsIn(state) {
		if slices.Contains(box.Heard, news.key) {
			continue
		}
		box.Heard = append(box.Heard, news.key)
		// Another agent of its kind may write in its session, and an edit records nothing.
		isOwn := news.from.Agent == h.client.Name && news.from.Session == session.ID && !h.Tool.OnlyTouchesFiles()
		if !isOwn && !isFirstLook && !state.IsDropped(news.from.ID) {
			lines = append(lines, news.line)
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

// A piece of news is told once, by its key.
type piece struct {
	key, line string
	from      *record.Record
}

func newsIn(state *task.State) (news []piece) {
	for _, r := range state.Records {
		if line := describeNews(r, state.Records); line != "" {
			news = append(news, piece{key: record.Short(r.ID), line: line, from: r})
		}
	}
	for _, constraint := range state.Brief().Constraints {
		revision := state.Revisions().Latest()
		line := fmt.Sprintf("a constraint from %s: %s", inBrief(revision.Who()), inBrief(constraint))
		news = append(news, piece{key: record.Short(record.Digest(constraint)), line: line, from: revision})
	}
	return news
}

func inBrief(words string) string { return text.Shorten(text.OneLine(words), 600) }

// describeNews is empty for a record that can wait for the next packet.
func describeNews(r *record.Record, among []*record.Record) string {
	who := inBrief(r.Who())
	ruler := list.Find(r.Evidence, func(e record.Evidence) bool { return e.Kind == record.ByPerson })
	switch {
	case r.Kind == record.KindTodo && r.Item != nil && r.Item.Feedback:
		return fmt.Sprintf("feedback from %s: %s [%s]", who, inBrief(r.Text), record.Short(r.Key))
	case r.Rule:
		return fmt.Sprintf("a rule, reported by %s: %s", who, inBrief(r.Text))
	case r.Kind == record.KindCaution:
		return fmt.Sprintf("a caution from %s: %s", who, inBrief(r.Text))
	case r.Kind == record.KindTried:
		return fmt.Sprintf("%s tried this, and it did not work: %s", who, inBrief(r.Text))
	case r.Kind == record.KindDecide && ruler.Ref != "":
		return fmt.Sprintf("%s decided: %s", inBrief(ruler.Ref), inBrief(r.Text))
	case r.Kind != record.KindAnswer:
		return ""
	}
	question := "a question"
	if asked := list.Find(among, func(q *record.Record) bool { return q.ID == r.Target }); asked != nil {
		question = `"` + inBrief(asked.Text) + `"`
	}
	verb := "answered"
	if len(r.Evidence) == 0 {
		verb = "proposed an answer to"
	}
	return fmt.Sprintf("%s %s %s: %s", who, verb, question, inBrief(r.Text))
}
