package cli

import (
	"cmp"

	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/usecase/resume"
)

type startFlags struct {
	resume.StartRequest
	screen.Shape
}

func start(a *app, flags startFlags) error {
	a.scansFirst = flags.LeavesWorkTree(a.env())
	w, err := a.open()
	if err := cmp.Or(err, flags.Check()); err != nil {
		return err
	}
	screen.Rehearse()
	started, err := resume.Start(a.ctx, w, flags.StartRequest)
	if err != nil {
		return err
	}
	flags.Verified = flags.Verify
	once, err := a.printPacket(w, started.Situation, flags.Shape)
	if err != nil {
		return err
	}
	load.NoteTold(w, once)
	if started.Refusal != nil {
		return reported(started.Refusal)
	}
	if !isTerminal(a.Stdout) && a.Terminal == nil { // the questions are about a packet that the user has seen
		return nil
	}
	return resume.Offer(a.ctx, w, started.Situation)
}
