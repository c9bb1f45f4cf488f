package cli

import (
	"cmp"

	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

type statusFlags struct {
	screen.Shape
	Short bool `short:"s" help:"Print one line, for a prompt or a status line."`
}

func status(a *app, flags statusFlags) error {
	a.isUnasked = flags.Short
	a.scansFirst = true
	w, err := a.open()
	if err := cmp.Or(err, flags.Check()); err != nil {
		return err
	}
	if flags.Short {
		glance, err := resume.ShortStatus(a.ctx, w)
		if err != nil {
			return err
		}
		if a.JSON {
			return a.out.result(glance, nil)
		}
		return a.out.raw(text.Clean(glance.String())) // neither wrapped nor paged
	}
	screen.Rehearse()
	s, err := resume.Status(a.ctx, w)
	if err != nil {
		return err
	}
	_, err = a.printPacket(w, s, flags.Shape)
	return err
}

// printPacket returns what it has said that is not to be said again.
func (a *app) printPacket(w *workspace.Workspace, s *review.Situation, shape screen.Shape) (once []string, err error) {
	if a.JSON {
		document, err := screen.JSON(a.ctx, w, s, shape)
		if err != nil {
			return nil, err
		}
		if shape.Budget != 0 && len(document) > shape.Budget {
			a.out.warn("the keys of the JSON packet alone are over the budget")
		}
		return nil, a.out.raw(document)
	}
	shape.OnTerminal = isTerminal(a.Stdout)
	document, p, err := screen.Text(a.ctx, w, s, shape)
	if err != nil {
		return nil, err
	}
	styled := a.out.style().packet(text.Clean(document), p)
	// Agents have terminals too, so the packet is paged only for a user who asks.
	if setting, isSet := a.out.settings.Lookup(pagerSetting); isSet && !isOff(setting) {
		return p.SaidOnce(), a.out.pageStyled(styled)
	}
	return p.SaidOnce(), a.out.raw(styled)
}
