package cli

import (
	"fmt"
	"runtime"
	"strings"

	"git-session/cmd/git-session/internal/agent"
	"git-session/cmd/git-session/internal/record"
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

func trust(a *app, s *session.Session, request session.TrustRequest) error {
	result, err := s.Trust(a.ctx, request)
	if err != nil {
		return err
	}
	if a.JSON {
		err = a.out.result(result, nil)
	} else if err = a.out.raw(describeTrust(result)); result.Error != nil { // unwrapped, since the text must be exact
		a.out.explain(result.Error)
	}
	if err != nil {
		return err
	}
	return reported(result.Error)
}

func describeTrust(result *session.Trusted) string {
	var out strings.Builder
	for _, approval := range result.Pending {
		out.WriteString(approval.String())
	}
	for _, approval := range result.Approved {
		out.WriteString("approved " + approval.String())
	}
	if out.Len() == 0 {
		return "Nothing waits for approval.\n"
	}
	return out.String()
}

func mergeDriver(a *app, s *session.Session, request session.MergeRequest) error {
	return s.MergeHandoff(a.ctx, request)
}

func version(a *app, _ struct{}) error {
	result := struct {
		Version string `json:"version"`
		Format  int    `json:"format"`
		Go      string `json:"go"`
	}{a.Version, record.Format, runtime.Version()}
	return a.out.result(result, func() string {
		return fmt.Sprintf("git-session %s (storage format %d, %s)\n", result.Version, result.Format, result.Go)
	})
}
