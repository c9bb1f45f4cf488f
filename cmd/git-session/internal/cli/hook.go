package cli

import (
	"fmt"
	"io"
	"strings"

	"git-session/cmd/git-session/internal/agent"
	"git-session/cmd/git-session/internal/client"
)

type hookFlags struct {
	Agent  string `arg:"" help:"claude, codex, gemini, copilot, cursor or opencode."`
	Event  string `arg:"" help:"start, prompt, tool, reply, subagent, compact, summary, interrupt, stop or end."`
	Global bool   `help:"The hook is set up for every repository, and so only keeps the trail until the clone is used."`
}

// runHook exits 0 whatever happens: to a client, status 2 means "block", and that
// is what both a usage error and a panic would give.
func (a *app) runHook(in invocation) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			a.out.warn(fmt.Sprint("the hook failed: ", cause))
		}
	}()
	if err := a.run(in); err != nil {
		a.out.warn(err.Error())
	}
	return 0
}

func hook(a *app, flags hookFlags) error {
	env := a.env()
	env.Warn = func(string) {}
	env.Hint = func(string) {}
	env.Progress = io.Discard
	if isTerminal(a.Stdin) {
		env.Stdin = strings.NewReader("")
	}
	out, err := agent.Hook(a.ctx, env, flags.Agent, client.Hook(flags.Event), flags.Global)
	if out != "" {
		out += "\n"
	}
	if printErr := a.out.raw(out); err == nil {
		err = printErr
	}
	return err
}
