package query

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/render/timeline"
	"git-session/cmd/git-session/internal/text"
)

func (r *Report) String() string {
	if r.Page != "" {
		return fmt.Sprintf("wrote %s, with %s\n", text.OneLine(r.Page), text.Count(len(r.Tasks), "task"))
	}
	const day = "Mon 2 Jan 15:04"
	heading := "Since " + r.Since.Format(day)
	if !r.Until.IsZero() {
		heading += ", until " + r.Until.Format(day)
	}
	if r.Author != "" {
		heading += ", by " + text.OneLine(r.Author)
	}
	if len(r.Tasks) == 0 && r.Author != "" && !r.isAuthorKnown {
		return heading + ": no author matches that name\n"
	}
	if len(r.Tasks) == 0 {
		return heading + ", nothing was recorded or committed. Look further back with: git session report --since 7d\n"
	}
	var out strings.Builder
	out.WriteString(heading + "\n")
	for _, t := range r.Tasks {
		out.WriteString("\n" + t.heading(len(r.Repositories) > 1) + "\n")
		for _, e := range t.Events {
			fmt.Fprintf(&out, "  %s  %-9s %s\n", e.At.Format("Mon 15:04"), e.Kind, text.OneLine(e.Line(t.hasSeveralAuthors())))
		}
		if t.PendingNext != "" {
			out.WriteString("  Next: " + text.OneLine(t.PendingNext) + "\n")
		}
		for _, line := range t.WaitingLines(r.Everywhere) {
			out.WriteString("  " + text.OneLine(line) + "\n")
		}
	}
	return out.String()
}

func (t TaskReport) heading(withRepository bool) string {
	parts := []string{t.Task, string(t.Phase), "verify " + string(t.Verify)}
	if t.Task == "" {
		parts = []string{"In no task"}
	}
	if t.Tally.Total > 0 {
		parts = append(parts, t.Tally.String())
	}
	if t.Parent != "" {
		parts = append(parts, "on top of "+t.Parent)
	}
	if len(t.Events) > 0 && !t.hasSeveralAuthors() {
		parts = append(parts, t.Events[0].Author)
	}
	if withRepository {
		parts[0] = t.RepositoryName + ": " + parts[0]
	}
	return text.OneLine(strings.Join(parts, " · "))
}

func (t TaskReport) hasSeveralAuthors() bool {
	return slices.ContainsFunc(t.Events, func(e timeline.Event) bool { return e.Author != t.Events[0].Author })
}
