// Package screen renders a packet as text or JSON, within its budget.
package screen

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// Shape says how much of the packet to show.
type Shape struct {
	Budget    int  `json:"budget,omitempty" placeholder:"BYTES" help:"The most bytes to print. The default is session.budget, and no limit for JSON."`
	WithFiles bool `json:"with_files,omitempty" help:"Include the contents of the files to open, within the budget."`
	// ForAgent leaves out the hints that are the user's, and OnTerminal draws the checklist's progress.
	ForAgent   bool `kong:"-" json:"-"`
	OnTerminal bool `kong:"-" json:"-"`
	// Verified says that the checks were run for this packet.
	Verified bool `kong:"-" json:"-"`
}

// Check refuses a budget that has no room for the summary.
func (shape Shape) Check() error {
	if shape.Budget != 0 && shape.Budget < config.MinBudget {
		return fault.Usage("usage", "a budget of %d bytes has no room for the summary", shape.Budget).Hint("use --budget %d or more", config.MinBudget)
	}
	return nil
}

// Rehearse renders an empty packet, for a caller that is waiting for git status. The first
// rendering has to parse the template and look at the types, which takes 2 ms.
func Rehearse() {
	_, _ = workspace.RenderBuiltIn("packet", new(packet.Packet)) // the real one reports any error
}

// Text renders the packet within its budget. It also returns the packet, cut down to what it shows.
func Text(ctx context.Context, w *workspace.Workspace, s *review.Situation, shape Shape) (string, *packet.Packet, error) {
	shape.Budget = cmp.Or(shape.Budget, w.Settings().Budget)
	audience := packet.Audience{IsAgent: shape.ForAgent, IsScreen: true, ReadsFiles: shape.WithFiles, IsPerson: shape.OnTerminal && w.Env.Agent == ""}
	if !w.Templates.IsOverridden("packet") {
		audience.TextBudget = shape.Budget
	}
	p := packet.Build(s, audience)
	p.Verified = shape.Verified
	if shape.OnTerminal && p.Headline.Checklist != "" {
		p.Headline.Checklist = s.Tally.Bar() + " " + p.Headline.Checklist
	}
	out, err := fit(ctx, w, p, shape, packet.Form{
		Overhead: 18,
		Render:   func(p *packet.Packet) (string, error) { return w.Templates.Render("packet", p) },
	})
	if len(out) > shape.Budget { // a tiny budget, or a template of the user's
		const more = "\nLeft out to fit: the rest → git session status --json\n"
		out = text.Prefix(out, shape.Budget-len(more))
		if end := strings.LastIndexByte(out, '\n'); end > 0 {
			out = out[:end]
		}
		out = strings.TrimRight(out, "\n") + more
	}
	return out, p, err
}

// JSON renders the packet whole, or within the budget if one is given.
func JSON(ctx context.Context, w *workspace.Workspace, s *review.Situation, shape Shape) (string, error) {
	p := packet.Build(s, packet.Audience{})
	p.Verified = shape.Verified
	form := packet.Form{Overhead: 240, Render: report.JSON[*packet.Packet]}
	if shape.Budget != 0 {
		return fit(ctx, w, p, shape, form)
	}
	for i := 0; i < len(p.Files) && shape.WithFiles; i++ {
		p.Files[i].Content = readForPacket(ctx, w, p.Files[i].Path)
	}
	return form.Render(p)
}

func fit(ctx context.Context, w *workspace.Workspace, p *packet.Packet, shape Shape, form packet.Form) (string, error) {
	out, err := packet.Fit(p, shape.Budget, form)
	if err != nil || !shape.WithFiles {
		return out, err
	}
	return packet.Inline(p, shape.Budget, form, func(path string) string { return readForPacket(ctx, w, path) })
}

// readForPacket returns the start of a text file, with credentials masked. A fetched
// record chooses the files, so one is read only if git says that it is not ignored.
func readForPacket(ctx context.Context, w *workspace.Workspace, path string) string {
	resolved, err := w.Files.Resolve(path)
	if err != nil {
		return ""
	}
	if ignored, err := w.Tree.IsIgnored(ctx, resolved); ignored || err != nil {
		return ""
	}
	data, _ := w.Files.ReadStart(resolved, workspace.MaxText)
	if end := bytes.LastIndexByte(data, '\n'); len(data) == workspace.MaxText && end > 0 {
		data = data[:end] // the limit may fall inside a character
	}
	content, _ := text.Decode(data, path)
	return w.Secrets().Mask(text.Clean(content))
}
