package session

import (
	"cmp"
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// This file gives results as text, for the command line and for MCP.

func (r *Report) String() string {
	var out strings.Builder
	if r.Preview != "" {
		out.WriteString(r.Preview + "\n\n")
	}
	for _, l := range r.Lines {
		out.WriteString(l.String() + "\n")
	}
	return out.String()
}

func (r *Recorded) String() string {
	const maxLines = 200
	if len(r.Records)+len(r.Unchanged) > maxLines {
		return fmt.Sprintf("%s; %d unchanged\n", text.Count(len(r.Records), "record"), len(r.Unchanged))
	}
	var out strings.Builder
	for _, e := range r.Records {
		out.WriteString(e.Kind + " " + shownID(e) + "  " + text.Shorten(summaryOf(e), 400) + "\n")
	}
	for _, e := range r.Unchanged {
		out.WriteString("unchanged: " + e.Kind + " " + shownID(e) + "  " + text.Shorten(summaryOf(e), 400) + "\n")
	}
	return out.String()
}

// shownID is the id to type next: for an item, its own rather than the record's.
func shownID(e packet.Entry) string {
	if record.Kind(e.Kind).IsItem() {
		return record.Short(e.Key)
	}
	return record.Short(e.ID)
}

func summaryOf(e packet.Entry) string {
	summary := e.Text
	if e.Detail != "" {
		summary += " (" + e.Detail + ")"
	}
	if e.Kind == string(record.KindDone) && len(e.Files) > 0 {
		summary += " [" + text.List(record.Paths(e.Files)) + "]"
	}
	return text.OneLine(summary)
}

// Text gives a heading line for each record, with its text indented below.
func (l *Log) Text(withTasks bool) string {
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
		body := e.Text
		if e.Detail != "" {
			body += " (" + e.Detail + ")"
		}
		if e.Handoff != nil {
			for _, next := range e.Handoff.Next {
				body += "\nNext: " + next
			}
		}
		out.WriteString("\n" + indented(body))
	}
	return out.String()
}

func indented(s string) string {
	return "    " + strings.ReplaceAll(text.Clean(s), "\n", "\n    ") + "\n"
}

func (s *Shown) String() string {
	var out strings.Builder
	field := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&out, "%-9s %s\n", label+":", text.OneLine(value))
			}
		}
	}
	fmt.Fprintf(&out, "%s %s\n", s.Kind, s.ID)
	field("Task", s.Task)
	field("Author", strings.TrimSuffix(s.Author+" <"+s.Email+">", " <>"))
	field("Date", s.At.Format("2006-01-02 15:04:05 MST")+" ("+s.Ago+")")
	field("Commit", strings.TrimSuffix(record.Short(s.Commit)+" on "+s.Branch, " on "))
	field("State", s.Flag)
	out.WriteString("\n" + indented(s.Text) + "\n")
	field("Detail", s.Detail)
	field("File", record.Paths(s.Files)...)
	if s.Source != nil {
		field("Under", s.Source.Context)
	}
	if h := s.Handoff; h != nil {
		field("Next", h.Next...)
		field("Step", h.Steps...)
		field("Open", h.Files...)
	}
	if p := s.Pause; p != nil {
		field("Phase", p.Phase)
		field("Next", p.Next)
	}
	if b := s.Brief; b != nil {
		for _, list := range b.Lists() {
			field(list.Name, *list.Entries...)
		}
	}
	if step := s.Step; step != nil {
		field("State", step.State)
		field("Command", step.Command)
	}
	if r := s.Result; r != nil {
		field("Machine", r.Machine)
		field("Code", r.Fingerprint)
		out.WriteString(strings.TrimPrefix(indented(r.Output), "    \n"))
	}
	if len(s.Later) > 0 {
		out.WriteString("\n" + (&Log{s.Later}).Text(false))
	}
	return strings.TrimRight(strings.ReplaceAll(out.String(), "\n\n\n", "\n\n"), "\n") + "\n"
}

func (t *Tasks) String() string {
	if len(t.Tasks) == 0 {
		return "No open task has records. Begin one with: git session start TASK\n"
	}
	names, widest := make([]string, len(t.Tasks)), 0
	for i, summary := range t.Tasks {
		names[i] = text.OneLine(summary.Task)
		if summary.Depth > 0 {
			names[i] = strings.Repeat("  ", summary.Depth-1) + "└ " + names[i]
		}
		widest = max(widest, text.Width(names[i]))
	}
	var out strings.Builder
	for i, summary := range t.Tasks {
		mark, counts := " ", summary.Counts
		if summary.Current {
			mark = "*"
		}
		parts := []string{summary.Status, "verify " + summary.Verify, cmp.Or(strings.TrimSuffix(text.OneLine(summary.Author)+", "+summary.Ago, ", "), "no records")}
		if summary.BranchGone {
			parts = append(parts, "branch "+text.OneLine(summary.Branch)+" is gone")
		}
		fmt.Fprintf(&out, "%s %s%s  %s %d/%d  %s\n", mark, names[i], strings.Repeat(" ", widest-text.Width(names[i])),
			counts.Bar(), counts.Done+counts.Skipped, counts.Total, strings.Join(parts, " · "))
	}
	return out.String()
}
