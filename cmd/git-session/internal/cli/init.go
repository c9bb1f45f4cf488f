package cli

import (
	"git-session/cmd/git-session/internal/agent"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
)

type initFlags struct {
	setup.InitRequest
	Agent []string `sep:"none" placeholder:"NAME" help:"Set up a coding agent: claude, codex, gemini, copilot, cursor, or any other name."`
}

func initClone(a *app, w *workspace.Workspace, flags initFlags) error {
	var agents []report.Line
	err := flags.Admit(a.ctx, w)
	switch {
	case err != nil:
	case flags.Remove:
		agents, err = agent.Remove(w, flags.Agent)
	case len(flags.Agent) > 0:
		agents, err = agent.Install(a.ctx, w, flags.Agent, flags.Check)
	}
	result := report.New()
	if err == nil && (!flags.Remove || len(flags.Agent) == 0) {
		result, err = setup.Init(a.ctx, w, flags.InitRequest)
	}
	if err != nil {
		return err
	}
	result.Add(agents...)
	return a.out.report(result, result)
}

func mergeDriver(a *app, w *workspace.Workspace, request setup.MergeRequest) error {
	return setup.MergeHandoff(a.ctx, w, request)
}
