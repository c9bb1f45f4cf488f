package cli

import (
	"context"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/session"
	"git-session/cmd/git-session/internal/task"
)

type startFlags struct {
	session.StartRequest
	session.Shape
}

func start(a *app, s *session.Session, flags startFlags) error {
	if err := flags.Check(); err != nil {
		return err
	}
	p, err := s.Start(a.ctx, flags.StartRequest)
	if err != nil {
		return err
	}
	attention := p.Attention // the budget may cut the packet's own
	if err := a.printPacket(s, p, flags.Shape); err != nil {
		return err
	}
	if flags.Verify && (p.Verify.State == task.Fail || packet.Has(attention, "service-down", "not-verified")) {
		return reported(fault.Refused("verify", "the checks did not pass"))
	}
	if !isTerminal(a.Stdout) { // the questions are about a packet that the user has seen
		return nil
	}
	return s.Offer(a.ctx, attention)
}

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

func check(s *session.Session, ctx context.Context, _ struct{}) (*session.Report, error) {
	return s.Check(ctx)
}
