package query

import (
	"context"
	"os"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/templates"
)

// RenderRequest prints a document about the task.
type RenderRequest struct {
	Template string `arg:"" help:"pr, brief, progress, memory, handoff, history, commit, packet, note, or a template file."`
	Source   bool   `help:"Print the built-in template itself, to copy and change."`
}

// Render renders a template on the current task.
func Render(ctx context.Context, w *workspace.Workspace, request RenderRequest) (*report.Document, error) {
	source, isBuiltIn := templates.Source(request.Template)
	if _, err := os.Stat(w.Paths.Absolute(request.Template)); !isBuiltIn && (err != nil || request.Source) {
		return nil, fault.Usage(fault.NotFound, "no template is named %q", request.Template).Hint("use one of: %s", strings.Join(templates.Names(), ", "))
	}
	if request.Source {
		return &report.Document{Text: source}, nil
	}
	if request.Template == templates.Page {
		return nil, fault.Usage("usage", "that template is of all tasks").Hint("git session report --html FILE")
	}
	s, _, err := load.Situation(ctx, w, remote.Fetched{})
	if err != nil {
		return nil, err
	}
	p := packet.Build(s, packet.Audience{})
	p.Handoff.Subject, p.Handoff.Body = handoff.SplitMessage(p.Progress.Summary)

	var out string
	switch {
	case !isBuiltIn:
		out, err = renderFile(w, request.Template, p)
	case request.Template == "packet":
		out, _, err = screen.Text(ctx, w, s, screen.Shape{})
	case request.Template == "note" && s.State.Last() != nil:
		out = w.Templates.Note(s.State.Last())
	case p.Handoff.ID == "" && slices.Contains([]string{"handoff", "history", "commit", "note"}, request.Template):
		err = fault.Refused("no-handoff", "%s has no handoff yet", p.Task).Hint("git session end --dry-run shows what one would say")
	default:
		warnIfOverrideIsUnapproved(w, request.Template)
		out, err = w.Templates.Render(request.Template, p)
	}
	return &report.Document{Text: strings.TrimRight(out, "\n") + "\n"}, err
}

func warnIfOverrideIsUnapproved(w *workspace.Workspace, name string) {
	for _, pending := range w.Trust.Pending([]config.Approval{w.Templates.Approval(name)}) {
		w.Env.Warn("using the built-in template, since " + pending.Origin + " is not approved: git session trust")
	}
}

// renderFile renders a template that the user named, which is their approval of
// it: a template can only read the data that it is given.
func renderFile(w *workspace.Workspace, path string, p *packet.Packet) (string, error) {
	source, err := w.ReadInput(path, workspace.MaxText)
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
