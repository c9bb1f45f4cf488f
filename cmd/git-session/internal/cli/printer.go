package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

// slow is how long work may take before a terminal is told about it.
const slow = time.Second

// A printer sends results to standard output, and all else to standard error.
// Everything is cleaned on its way out, since records come from anyone.
type printer struct {
	app *app
	// settings are git's, once a repository is open.
	settings git.Config
}

func newPrinter(a *app) *printer { return &printer{app: a} }

// raw writes a document as it is.
func (p *printer) raw(document string) error {
	_, err := io.WriteString(p.app.Stdout, document)
	return err
}

// text writes for a reader: on a terminal it is wrapped, and may be coloured.
func (p *printer) text(s string) error { return p.raw(p.styled(s)) }

func (p *printer) styled(s string) string { return p.style().document(text.Clean(s)) }

func (p *printer) style() style { return styleFor(p.app.Stdout, p.settings) }

// result prints value as JSON if that was asked for, and else its description.
func (p *printer) result(value any, describe func() string) error {
	if !p.app.JSON {
		return p.text(describe())
	}
	encoded, err := report.JSON(value)
	if err != nil {
		return err
	}
	return p.raw(encoded)
}

func (p *printer) recorded(result *report.Recorded) error {
	err := p.result(result, result.String)
	p.notices(result.Notices)
	return err
}

func (p *printer) notices(notices []report.Notice) {
	for _, notice := range notices {
		if notice.Fix == "" {
			p.remark("note", none, notice.Text)
			continue
		}
		p.warn(notice.Text)
		p.hint(notice.Fix)
	}
}

// report prints value, which holds the report, and fails if a line is a warning.
func (p *printer) report(value any, result *report.Report) (err error) {
	if p.app.JSON {
		err = p.result(value, nil)
	} else {
		err = p.raw(p.style().report(result))
	}
	return cmp.Or(err, reported(result.Error))
}

func (p *printer) remark(label string, ink colour, message string) {
	s := styleFor(p.app.Stderr, p.settings)
	lead := "git-session: " + label + ":"
	for line := range strings.SplitSeq(text.Clean(message), "\n") {
		fmt.Fprintln(p.app.Stderr, s.marked(s.wrap("", lead+" "+line), lead, ink))
	}
}

func (p *printer) warn(message string) { p.remark("warning", yellow, message) }

func (p *printer) hint(message string) { p.remark("hint", cyan, message) }

func (p *printer) failure(err *fault.Error) {
	if p.app.JSON {
		_ = p.result(report.Failure{Error: err}, nil) // the exit status says it too
		return
	}
	p.explain(err)
}

func (p *printer) explain(err *fault.Error) {
	p.remark("error", red, err.Message)
	if err.Fix != "" {
		p.hint(err.Fix)
	}
}

// doing tells a terminal about work that turns out to be slow.
func (p *printer) doing(what string) (done func()) {
	if !isTerminal(p.app.Stderr) {
		return func() {}
	}
	timer := time.AfterFunc(slow, func() { fmt.Fprintf(p.app.Stderr, "git-session: %s...\n", text.Clean(what)) })
	return func() { timer.Stop() }
}
