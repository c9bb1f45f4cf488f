package session

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
)

// Shape says how much of the packet to show.
type Shape struct {
	Budget    int  `json:"budget,omitempty" placeholder:"BYTES" help:"The most bytes to print. The default is session.budget, and no limit for JSON."`
	WithFiles bool `json:"with_files,omitempty" help:"Include the contents of the files to open, within the budget."`
}

// Check refuses a budget that has no room for the summary.
func (shape Shape) Check() error {
	if shape.Budget != 0 && shape.Budget < config.MinBudget {
		return fault.Usage("usage", "a budget of %d bytes has no room for the summary", shape.Budget).Hint("use --budget %d or more", config.MinBudget)
	}
	return nil
}

// Status returns the packet. It uses no network, runs no check and records nothing.
func (s *Session) Status(ctx context.Context) (*packet.Packet, error) {
	f, _, err := s.gather(ctx)
	if err != nil {
		return nil, err
	}
	return packet.Build(f), nil
}

// Text renders the packet within its budget, and cuts p down to what it shows.
func (s *Session) Text(ctx context.Context, p *packet.Packet, shape Shape) (string, error) {
	if shape.Budget == 0 {
		shape.Budget = s.Settings(ctx).Budget
	}
	out, err := s.fit(ctx, p, shape, packet.Form{Overhead: 18, HidesDone: true, Render: func(p *packet.Packet) (string, error) {
		return s.render("packet", p)
	}})
	if len(out) > shape.Budget { // a tiny budget, or a template of the user's
		const more = "\nLeft out to fit: the rest → git session status --json\n"
		out = text.Prefix(out, shape.Budget-len(more))
		if end := strings.LastIndexByte(out, '\n'); end > 0 {
			out = out[:end]
		}
		out = strings.TrimRight(out, "\n") + more
	}
	return out, err
}

// JSON renders the packet whole, or within the budget if one is given.
func (s *Session) JSON(ctx context.Context, p *packet.Packet, shape Shape) (string, error) {
	form := packet.Form{Overhead: 240, Render: EncodeJSON[*packet.Packet]}
	if shape.Budget != 0 {
		return s.fit(ctx, p, shape, form)
	}
	for i := 0; i < len(p.Files) && shape.WithFiles; i++ {
		p.Files[i].Content = s.readForPacket(ctx, p.Files[i].Path)
	}
	return form.Render(p)
}

func (s *Session) fit(ctx context.Context, p *packet.Packet, shape Shape, form packet.Form) (string, error) {
	out, err := packet.Fit(p, shape.Budget, form)
	if err != nil || !shape.WithFiles {
		return out, err
	}
	return packet.Inline(p, shape.Budget, form, func(path string) string { return s.readForPacket(ctx, path) })
}

// readForPacket returns the start of a text file, with credentials masked. A
// fetched record chooses the files, so those that git ignores are not read.
func (s *Session) readForPacket(ctx context.Context, path string) string {
	resolved, err := s.files.Resolve(path)
	if err != nil || s.tree.IsIgnored(ctx, resolved) {
		return ""
	}
	data, _ := s.files.ReadStart(resolved, MaxText)
	if end := bytes.LastIndexByte(data, '\n'); len(data) == MaxText && end > 0 {
		data = data[:end] // the limit may fall inside a character
	}
	content, _ := text.Decode(data, path)
	return s.secrets().Mask(text.Clean(content))
}

// EncodeJSON returns a result as one line of JSON that is safe for a terminal.
func EncodeJSON[T any](result T) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return text.EscapeUnsafe(out.String()), err
}
