package cli

import (
	"git-session/cmd/git-session/internal/agent/server"
)

func serveMCP(a *app, _ struct{}) error {
	a.JSON = false // standard output is the protocol's
	a.catchSignals()
	env := a.env()
	env.Stdin = interruptible{a}
	return server.Serve(a.ctx, env, a.Version, a.Stdout)
}
