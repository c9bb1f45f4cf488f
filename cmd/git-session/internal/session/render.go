package session

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/templates"
)

// overrideDir is where a repository keeps its own templates.
const overrideDir = ".gitsession.d"

func overridePath(name string) string { return overrideDir + "/" + name + ".tmpl" }

// override returns the text of the repository's own template, or "".
func (s *Session) override(name string) string {
	data, err := s.files.ReadStart(overridePath(name), MaxText)
	if err != nil {
		return ""
	}
	source, _ := text.Decode(data, name)
	return source
}

// render executes a template: the repository's own if it is approved and works,
// else the built-in one.
func (s *Session) render(name string, data any) (string, error) {
	if _, chosen := s.templates[name]; !chosen {
		s.templates[name] = s.approvedOverride(name)
	}
	if custom := s.templates[name]; custom != nil {
		out, err := custom.Render(data)
		if err == nil {
			return text.Clean(out), nil
		}
		s.warnOfBrokenTemplate(err)
		s.templates[name] = nil
	}
	builtIn, err := templates.BuiltIn(name)
	if err != nil {
		return "", err
	}
	out, err := builtIn.Render(data)
	return text.Clean(out), err
}

func (s *Session) approvedOverride(name string) *templates.Template {
	source := s.override(name)
	if source == "" || !s.trust.Allows(source) {
		return nil
	}
	custom, err := templates.Parse(overridePath(name), source)
	if err != nil {
		s.warnOfBrokenTemplate(err)
	}
	return custom
}

func (s *Session) warnOfBrokenTemplate(err error) {
	s.env.Warn(fmt.Sprintf("using the built-in template, since this one is broken: %s", strings.TrimPrefix(err.Error(), "template: ")))
}

// view renders a record for the note on its commit.
func (s *Session) view(r *record.Record) string {
	if r.Kind == journal.Damaged || r.Kind == journal.Newer {
		return ""
	}
	out, err := s.render("note", packet.Whole(r, r.At))
	if err != nil {
		s.env.Warn(err.Error())
	}
	return strings.TrimRight(out, " \n")
}

// RenderRequest prints a document about the task.
type RenderRequest struct {
	Template string `arg:"" help:"pr, brief, progress, memory, handoff, history, commit, packet, note, or a template file."`
	Source   bool   `help:"Print the built-in template itself, to copy and change."`
}

// Rendered is a document.
type Rendered struct {
	Text string `json:"text"`
}

// Render renders a template on the current task.
func (s *Session) Render(ctx context.Context, request RenderRequest) (*Rendered, error) {
	source, isBuiltIn := templates.Source(request.Template)
	if _, err := os.Stat(s.fromUser(request.Template)); !isBuiltIn && (err != nil || request.Source) {
		return nil, fault.Usage("not-found", "no template is named %q", request.Template).Hint("use one of: %s", strings.Join(templates.Names(), ", "))
	}
	if request.Source {
		return &Rendered{source}, nil
	}
	f, _, err := s.gather(ctx)
	if err != nil {
		return nil, err
	}
	p := packet.Build(f)
	p.Handoff.Subject, p.Handoff.Body = splitMessage(p.Progress.Summary)

	var out string
	switch {
	case !isBuiltIn:
		out, err = s.renderFile(request.Template, p)
	case request.Template == "packet":
		out, err = s.Text(ctx, p, Shape{})
	case request.Template == "note" && len(f.State.Records) > 0:
		out = s.view(f.State.Records[len(f.State.Records)-1])
	case p.Handoff.ID == "" && slices.Contains([]string{"handoff", "history", "commit", "note"}, request.Template):
		err = fault.Refused("no-handoff", "%s has no handoff yet", p.Task).Hint("git session end --dry-run shows what one would say")
	default:
		s.warnIfOverrideIsUnapproved(request.Template)
		out, err = s.render(request.Template, p)
	}
	return &Rendered{strings.TrimRight(out, "\n") + "\n"}, err
}

func (s *Session) warnIfOverrideIsUnapproved(name string) {
	if source := s.override(name); source != "" && !s.trust.Allows(source) {
		s.env.Warn("using the built-in template, since " + overridePath(name) + " is not approved: git session trust")
	}
}

// renderFile renders a template that the user named, which is their approval of
// it: a template can only read the data that it is given.
func (s *Session) renderFile(path string, p *packet.Packet) (string, error) {
	source, err := s.readInput(path, MaxText)
	if err != nil {
		return "", err
	}
	var out string
	parsed, err := templates.Parse(path, source)
	if err == nil {
		out, err = parsed.Render(p)
	}
	if err != nil {
		return "", fault.Usage("bad-template", "%w", err).Hint("git session help settings lists the functions; git session status --json shows the data")
	}
	return text.Clean(out), nil
}
