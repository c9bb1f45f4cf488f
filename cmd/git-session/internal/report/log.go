package report

import (
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Log is a list of whole records.
type Log struct {
	Records []entry.Entry `json:"records"`
}

// Text gives a heading line for each record, with its text indented below.
func (l Log) Text(withTasks bool) string {
	var out strings.Builder
	for _, e := range l.Records {
		fmt.Fprintf(&out, "%s %s · %s · %s", record.Short(e.ID), e.Kind, text.OneLine(e.Author), e.Ago)
		if withTasks {
			out.WriteString(" · " + text.OneLine(e.Task))
		}
		if record.Kind(e.Kind).IsItem() {
			out.WriteString(" · item " + record.Short(e.Key))
		}
		if e.Flag != "" {
			out.WriteString(" · " + e.Flag)
		}
		body := withDetail(e)
		if e.Handoff != nil {
			for _, next := range e.Handoff.Next {
				body += "\nNext: " + next
			}
		}
		out.WriteString("\n" + Indented(body))
	}
	return out.String()
}

// Indented sets a record's text off, so that no line of it can pass for a heading.
func Indented(s string) string {
	return "    " + strings.ReplaceAll(text.Clean(s), "\n", "\n    ") + "\n"
}
