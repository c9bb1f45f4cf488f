package cli

import (
	"cmp"

	"git-session/cmd/git-session/internal/agent/install"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

type initFlags struct {
	setup.InitRequest
	Agent  []string `sep:"none" placeholder:"NAME" help:"Set up a coding agent: claude, codex, gemini, copilot, cursor, opencode, or any other name."`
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

func initGlobally(a *app, flags initFlags) (*report.Report, error) {
	if flags.InitRequest != (setup.InitRequest{Remove: flags.Remove}) || len(flags.Agent) == 0 && !flags.Remove {
		return nil, fault.Usage("usage", "--global sets up agents, and nothing else").
			Hint("git session init --global --agent claude; for a setting: git config --global session.NAME VALUE")
	}
	change := install.Globally
	if flags.Remove {
		change = install.RemoveGlobally
	}
	isFirst := !install.IsSetUp("")
	lines, err := change(flags.Agent)
	if err != nil {
		return nil, err
	}
	consent, err := flags.settle(a, install.Consent{IsGlobal: true}, isFirst)
	return report.New(lines...).Add(consent...), err
}

// settle has the reading of transcripts come and go with the agents' set-up.
func (flags initFlags) settle(a *app, consent install.Consent, isFirst bool) ([]report.Line, error) {
	switch {
	case flags.removesAgents():
		return consent.Withdraw(a.ctx)
	case len(flags.Agent) > 0:
		return consent.Ask(a.ctx, isFirst)
	}
	return nil, nil
}

func (flags initFlags) removesAgents() bool {
	isAboutAgents := len(flags.Agent) > 0 || !flags.IsAboutFootprint()
	return flags.Remove && isAboutAgents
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
	isFirst := !install.IsSetUp(w.Repo.WorkTree)
	agents, err := planAgents(a, w, flags) // with the check and the footprint that are now set
	if err == nil {
		err = agents.Write(a.ctx)
	}
	if err != nil {
		return nil, err
	}
	consent, consentErr := flags.settle(a, install.Consent{Git: git.Runner{Dir: w.Repo.WorkTree}}, isFirst)
	shown, err := install.Conceal(a.ctx, w)
	return result.Add(agents.Lines...).Add(consent...).Add(shown...), cmp.Or(consentErr, err)
}

func planAgents(a *app, w *workspace.Workspace, flags initFlags) (*install.ProjectSetup, error) {
	if flags.removesAgents() {
		return install.PlanRemoval(w, flags.Agent)
	}
	staysPrivate := w.Policy().IsPrivate() && !flags.NotesOnly
	return install.Plan(a.ctx, w, flags.Agent, flags.Private || staysPrivate)
}

func mergeDriver(a *app, w *workspace.Workspace, request setup.MergeRequest) error {
	return setup.MergeHandoff(a.ctx, w, request)
}
