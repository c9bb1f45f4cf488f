package cli

import (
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
