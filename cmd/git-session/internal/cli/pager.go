package cli

import (
	"context"
	"os"
	"strings"

	"git-session/cmd/git-session/internal/runner"
	"git-session/gitnotes/git"
)

const pagerSetting = "pager.session"

// isOff tells "false" from "true" and from a pager's command.
func isOff(setting string) bool {
	enabled, isBool := git.ParseBool(setting)
	return isBool && !enabled
}

// page is text, through git's pager on a terminal.
func (p *printer) page(document string) error {
	if setting, isSet := p.settings.Lookup(pagerSetting); isSet && isOff(setting) {
		return p.text(document)
	}
	return p.pageStyled(p.styled(document))
}

func (p *printer) pageStyled(document string) error {
	a := p.app
	if !isTerminal(a.Stdout) || document == "" {
		return p.raw(document)
	}
	pager, err := git.Runner{Dir: a.Dir}.Command("var", "GIT_PAGER").Text(a.ctx)
	if err != nil || pager == "cat" {
		return p.raw(document)
	}
	command := runner.Command{
		Args:       runner.Shell(pager),
		Stdin:      strings.NewReader(document),
		Stdout:     a.Stdout,
		Stderr:     a.Stderr,
		Foreground: true,
	}
	if _, set := os.LookupEnv("LESS"); !set {
		command.Env = []string{"LESS=FRX"} // as git sets it
	}
	// Ctrl-C belongs to the pager.
	if outcome, err := command.Run(context.WithoutCancel(a.ctx)); err != nil || outcome.ShellCouldNotStart() {
		return p.raw(document)
	}
	return nil
}
