package cli

import (
	"git-session/cmd/git-session/internal/agent/install"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
)

type initFlags struct {
	setup.InitRequest
	Agent  []string `sep:"none" placeholder:"NAME" help:"Set up a coding agent: claude, codex, gemini, copilot, cursor, or any other name."`
	Global bool     `help:"With --agent: set it up once for every repository, in its user-level files."`
}

func initialise(a *app, flags initFlags) error {
	run := initClone
	if flags.Global {
		run = initGlobally
	}
	result, err := run(a, flags)
	if err != nil {
		return err
	}
	return a.out.report(result, result)
}

func initGlobally(_ *app, flags initFlags) (*report.Report, error) {
	if flags.InitRequest != (setup.InitRequest{Remove: flags.Remove}) || len(flags.Agent) == 0 && !flags.Remove {
		return nil, fault.Usage("usage", "--global sets up agents, and nothing else").
			Hint("git session init --global --agent claude; for a setting: git config --global session.NAME VALUE")
	}
	change := install.Globally
	if flags.Remove {
		change = install.RemoveGlobally
	}
	lines, err := change(flags.Agent)
	return report.New(lines...), err
}

func initClone(a *app, flags initFlags) (*report.Report, error) {
	w, err := a.open()
	if err == nil {
		err = flags.Admit(w)
	}
	if err == nil { // an agent's file that cannot be edited stops everything
		_, err = planAgents(a, w, flags)
	}
	result := report.New()
	if isForAgentsAlone := flags.Remove && len(flags.Agent) > 0 && !flags.IsAboutFootprint(); err == nil && !isForAgentsAlone {
		result, err = setup.Init(a.ctx, w, flags.InitRequest)
	}
	if err != nil {
		return nil, err
	}
	agents, err := planAgents(a, w, flags) // with the check and the footprint that are now set
	if err == nil {
		err = agents.Write(a.ctx)
	}
	if err != nil {
		return nil, err
	}
	shown, err := install.Conceal(a.ctx, w)
	return result.Add(agents.Lines...).Add(shown...), err
}

func planAgents(a *app, w *workspace.Workspace, flags initFlags) (*install.ProjectSetup, error) {
	if flags.Remove && (len(flags.Agent) > 0 || !flags.IsAboutFootprint()) {
		return install.PlanRemoval(w, flags.Agent)
	}
	return install.Plan(a.ctx, w, flags.Agent, flags.Private || w.Policy().Mode == config.Private && !flags.NotesOnly)
}

func mergeDriver(a *app, w *workspace.Workspace, request setup.MergeRequest) error {
	return setup.MergeHandoff(a.ctx, w, request)
}
