package cli

import (
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/workspace"
)

func log(a *app, w *workspace.Workspace, request query.LogRequest) error {
	result, err := query.Log(a.ctx, w, request)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.out.result(result, nil)
	case len(result.Records) == 0 && !request.All:
		a.out.hint("no record of this task matches; --all searches every task")
	}
	return a.out.page(result.Text(request.All))
}
