package session

import (
	"fmt"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
)

// The states of a line.
const (
	OK   = "OK"
	Warn = "WARN"
	Skip = "SKIP" // the user chose it, or it does not apply
)

// A Line is the outcome of one step.
type Line struct {
	Status string `json:"status"`
	// Step is a stable name, for scripts.
	Step string `json:"step"`
	Text string `json:"text"`
	Fix  string `json:"fix,omitempty"`
}

func (l Line) String() string {
	s := fmt.Sprintf("%-5s %s", l.Status, l.Text)
	if l.Fix != "" {
		s += "\n      → " + l.Fix
	}
	return s
}

// A Report is the result of a command that has steps. It has failed if any line
// is a warning.
type Report struct {
	Lines   []Line         `json:"lines"`
	Records []packet.Entry `json:"records"`
	// Preview is a document that a dry run would have written.
	Preview string `json:"preview,omitempty"`
	// Error repeats the first warning.
	Error *fault.Error `json:"error,omitempty"`
}

// NewReport returns a report with no lines.
func NewReport() *Report { return &Report{Lines: []Line{}, Records: []packet.Entry{}} }

func line(status, step, fix, format string, args ...any) Line {
	return Line{status, step, text.OneLine(fmt.Sprintf(format, args...)), fix}
}

func okLine(step, format string, args ...any) Line { return line(OK, step, "", format, args...) }

func skipLine(step, format string, args ...any) Line { return line(Skip, step, "", format, args...) }

func warnLine(step, fix, format string, args ...any) Line {
	return line(Warn, step, fix, format, args...)
}

// Add appends lines.
func (r *Report) Add(lines ...Line) *Report {
	for _, l := range lines {
		if r.Lines = append(r.Lines, l); l.Status == Warn && r.Error == nil {
			r.Error = fault.Refused(l.Step, "%s", l.Text).Hint("%s", l.Fix)
		}
	}
	return r
}

// include adds the records of a write, and passes on its error.
func (r *Report) include(written *Recorded, err error) error {
	if err == nil {
		r.Records = append(r.Records, written.Records...)
	}
	return err
}
