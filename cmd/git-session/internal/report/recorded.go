package report

import (
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// Recorded is the result of a command that records.
type Recorded struct {
	Records []entry.Entry `json:"records"`
	// Unchanged are the records that already said what was asked for.
	Unchanged []entry.Entry `json:"unchanged,omitempty"`
	// Notices say what the user might not expect.
	Notices []Notice `json:"notices,omitempty"`
	// Next says which step an import has left as the next one, or that there is none.
	Next *Notice `json:"next,omitempty"`
}

// A Notice is a remark on a result, and what to type about it.
type Notice struct {
	Text string `json:"text"`
	Fix  string `json:"fix,omitempty"`
}

func (r *Recorded) String() string {
	if r.Next == nil {
		return r.lines()
	}
	return r.lines() + "\n" + r.Next.Text + "\n  → " + r.Next.Fix + "\n"
}

func (r *Recorded) lines() string {
	const maxLines = 200
	if len(r.Records)+len(r.Unchanged) > maxLines {
		return fmt.Sprintf("%s; %d unchanged\n", text.Count(len(r.Records), "record"), len(r.Unchanged))
	}
	var out strings.Builder
	for _, e := range r.Records {
		out.WriteString(oneLine(e))
	}
	for _, e := range r.Unchanged {
		out.WriteString("unchanged: " + oneLine(e))
	}
	return out.String()
}

func oneLine(e entry.Entry) string {
	id := e.ID
	if record.Kind(e.Kind).IsItem() { // the item's own id is the one to type next
		id = e.Key
	}
	summary := withDetail(e)
	if record.Kind(e.Kind) == record.KindDone && len(e.Files) > 0 {
		summary += " [" + text.List(record.Paths(e.Files)) + "]"
	}
	return e.Kind + " " + record.Short(id) + "  " + text.Shorten(text.OneLine(summary), 400) + "\n"
}

func withDetail(e entry.Entry) string {
	if e.Detail == "" {
		return e.Text
	}
	return e.Text + " (" + e.Detail + ")"
}
