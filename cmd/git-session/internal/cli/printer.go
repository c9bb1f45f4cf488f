package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/session"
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

func (p *printer) styled(s string) string {
	return styleFor(p.app.Stdout, p.settings).apply(text.Clean(s))
}

// result prints value as JSON if that was asked for, and else its description.
func (p *printer) result(value any, describe func() string) error {
	if !p.app.JSON {
		return p.text(describe())
	}
	encoded, err := session.EncodeJSON(value)
	if err != nil {
		return err
	}
	return p.raw(encoded)
}

func (p *printer) recorded(result *session.Recorded) error {
	err := p.result(result, result.String)
	p.notices(result.Notices)
	return err
}

func (p *printer) notices(notices []session.Notice) {
	for _, notice := range notices {
		if notice.Fix == "" {
			p.remark("note", notice.Text)
			continue
		}
		p.warn(notice.Text)
		p.hint(notice.Fix)
	}
}

// report prints value, which holds the report, and fails if a line is a warning.
func (p *printer) report(value any, report *session.Report) error {
	if err := p.result(value, report.String); err != nil {
		return err
	}
	return reported(report.Error)
}

func (p *printer) remark(label, message string) {
	var lines strings.Builder
	for line := range strings.SplitSeq(text.Clean(message), "\n") {
		fmt.Fprintf(&lines, "git-session: %s: %s\n", label, line)
	}
	_, _ = io.WriteString(p.app.Stderr, styleFor(p.app.Stderr, p.settings).apply(lines.String())) // there is nowhere left to complain
}

func (p *printer) warn(message string) { p.remark("warning", message) }

func (p *printer) hint(message string) { p.remark("hint", message) }

func (p *printer) failure(err *fault.Error) {
	if p.app.JSON {
		_ = p.result(session.Failure{Error: err}, nil) // the exit status says it too
		return
	}
	p.explain(err)
}

func (p *printer) explain(err *fault.Error) {
	if p.remark("error", err.Message); err.Fix != "" {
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
