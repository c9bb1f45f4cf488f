package cli

import (
	"iter"
	"slices"

	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/workspace"
)

// repositories yields the one that the user is in, or every one on their list.
func (a *app) repositories(everywhere bool) (iter.Seq[*workspace.Workspace], error) {
	if everywhere {
		a.catchSignals()
		env := a.env()
		env.Task = ""
		return workspace.Everywhere(a.ctx, env), nil
	}
	w, err := a.open()
	return slices.Values([]*workspace.Workspace{w}), err
}

func tasks(a *app, request query.TasksRequest) error {
	repositories, err := a.repositories(request.Everywhere)
	if err != nil {
		return err
	}
	result, err := query.ListTasks(a.ctx, repositories, request)
	if err != nil {
		return err
	}
	return a.out.result(result, result.String)
}

func standUp(a *app, request query.ReportRequest) error {
	repositories, err := a.repositories(request.Everywhere)
	if err != nil {
		return err
	}
	result, err := query.MakeReport(a.ctx, repositories, a.env(), request)
	switch {
	case err != nil:
		return err
	case result.Document() != "" && !a.JSON:
		return a.out.raw(result.Document())
	}
	return a.out.result(result, result.String)
}
