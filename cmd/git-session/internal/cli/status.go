package cli

import (
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/session"
)

func status(a *app, s *session.Session, shape session.Shape) error {
	if err := shape.Check(); err != nil {
		return err
	}
	p, err := s.Status(a.ctx)
	if err != nil {
		return err
	}
	return a.printPacket(s, p, shape)
}

func (a *app) printPacket(s *session.Session, p *packet.Packet, shape session.Shape) error {
	if a.JSON {
		document, err := s.JSON(a.ctx, p, shape)
		if err != nil {
			return err
		}
		if shape.Budget != 0 && len(document) > shape.Budget {
			a.out.warn("the keys of the JSON packet alone are over the budget")
		}
		return a.out.raw(document)
	}
	if p.Headline.Checklist != "" && isTerminal(a.Stdout) {
		p.Headline.Checklist = p.Checklist.Counts.Bar() + " " + p.Headline.Checklist
	}
	document, err := s.Text(a.ctx, p, shape)
	if err != nil {
		return err
	}
	return a.out.text(document)
}
