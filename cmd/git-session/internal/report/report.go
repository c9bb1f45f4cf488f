// Package report holds the results that several commands share, and their text.
package report

import (
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
)

// A Status is the outcome of a step.
type Status string

// The outcomes.
const (
	StatusOK   Status = "OK"
	StatusWarn Status = "WARN"
	StatusSkip Status = "SKIP" // the user chose it, or it does not apply
)

// A Line is the outcome of one step.
type Line struct {
	Status Status `json:"status"`
	// Step is a stable name, for scripts.
	Step string `json:"step"`
	Text string `json:"text"`
	Fix  string `json:"fix,omitempty"`
}

// OK reports a step that succeeded.
func OK(step, format string, args ...any) Line { return newLine(StatusOK, step, format, args...) }

// Warn reports a step that needs the user, and fails the command.
func Warn(step, format string, args ...any) Line { return newLine(StatusWarn, step, format, args...) }

// Skip reports a step that was left out.
func Skip(step, format string, args ...any) Line { return newLine(StatusSkip, step, format, args...) }

func newLine(status Status, step, format string, args ...any) Line {
	return Line{Status: status, Step: step, Text: text.OneLine(fmt.Sprintf(format, args...))}
}

// Hint returns the line with what to type next.
func (l Line) Hint(fix string) Line {
	l.Fix = fix
	return l
}

// Lead is what stands before the line's text.
func (l Line) Lead() string { return fmt.Sprintf("%-5s ", l.Status) }

// FixLine is what stands under it, if anything.
func (l Line) FixLine() string {
	if l.Fix == "" {
		return ""
	}
	return "      → " + l.Fix + "\n"
}

func (l Line) String() string { return l.Lead() + l.Text + "\n" + l.FixLine() }

// A Report is the result of a command that has steps. It has failed if any line
// is a warning.
type Report struct {
	Lines   []Line        `json:"lines"`
	Records []entry.Entry `json:"records"`
	// Preview is a document that a dry run would have written.
	Preview string `json:"preview,omitempty"`
	// Error repeats the first warning.
	Error *fault.Error `json:"error,omitempty"`
}

// New returns a report of these lines.
func New(lines ...Line) *Report {
	r := &Report{Lines: []Line{}, Records: []entry.Entry{}}
	return r.Add(lines...)
}

// Add appends lines, and returns r.
func (r *Report) Add(lines ...Line) *Report {
	for _, l := range lines {
		r.Lines = append(r.Lines, l)
		if l.Status == StatusWarn && r.Error == nil {
			r.Error = fault.Refused(l.Step, "%s", l.Text).Hint("%s", l.Fix)
		}
	}
	return r
}

// Include adds the records of a write, and passes on its error.
func (r *Report) Include(written *Recorded, err error) error {
	if err == nil {
		r.Records = append(r.Records, written.Records...)
	}
	return err
}

func (r *Report) String() string {
	var out strings.Builder
	if r.Preview != "" {
		out.WriteString(r.Preview + "\n\n")
	}
	for _, l := range r.Lines {
		out.WriteString(l.String())
	}
	return out.String()
}
