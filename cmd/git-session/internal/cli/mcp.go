package cli

import (
	"git-session/cmd/git-session/internal/agent"
)

func serveMCP(a *app, _ struct{}) error {
	a.JSON = false // standard output is the protocol's
	a.catchSignals()
	env := a.env()
	env.Stdin = interruptible{a}
	return agent.Serve(a.ctx, env, a.Version, a.Stdout)
}
