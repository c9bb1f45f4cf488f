package cli

import (
	"context"
	"os"
	"strings"

	"git-session/cmd/git-session/internal/runner"
	"git-session/gitnotes/git"
)

// page is text, through git's pager on a terminal.
func (p *printer) page(document string) error {
	a := p.app
	if !isTerminal(a.Stdout) || document == "" {
		return p.text(document)
	}
	pager, err := git.Runner{Dir: a.Dir}.Command("var", "GIT_PAGER").Text(a.ctx)
	if enabled, isBool := git.ParseBool(p.settings.Get("pager.session")); err != nil || pager == "cat" || isBool && !enabled && p.settings.Get("pager.session") != "" {
		return p.text(document)
	}
	command := runner.Command{
		Args:       runner.Shell(pager),
		Stdin:      strings.NewReader(p.styled(document)),
		Stdout:     a.Stdout,
		Stderr:     a.Stderr,
		Foreground: true,
	}
	if _, set := os.LookupEnv("LESS"); !set {
		command.Env = []string{"LESS=FRX"} // as git sets it
	}
	// Ctrl-C belongs to the pager.
	if outcome, err := command.Run(context.WithoutCancel(a.ctx)); err != nil || outcome.ShellCouldNotStart() {
		return p.text(document)
	}
	return nil
}
