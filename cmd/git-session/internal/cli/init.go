package cli

import (
	"git-session/cmd/git-session/internal/agent"
	"git-session/cmd/git-session/internal/session"
)

type initFlags struct {
	session.InitRequest
	Agent []string `sep:"none" placeholder:"NAME" help:"Set up a coding agent: claude, codex, gemini, copilot, cursor, or any other name."`
}

func initClone(a *app, s *session.Session, flags initFlags) (err error) {
	var agents []session.Line
	switch {
	case flags.Remove:
		agents, err = agent.Remove(s, flags.Agent)
	case len(flags.Agent) > 0:
		agents, err = agent.Install(s, flags.Agent)
	}
	report := session.NewReport()
	if err == nil && (!flags.Remove || len(flags.Agent) == 0) {
		report, err = s.Init(a.ctx, flags.InitRequest)
	}
	if err != nil {
		return err
	}
	return a.out.report(report, report.Add(agents...))
}

func mergeDriver(a *app, s *session.Session, request session.MergeRequest) error {
	return s.MergeHandoff(a.ctx, request)
}
