package cli

import (
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/workspace"
)

func render(a *app, w *workspace.Workspace, request query.RenderRequest) error {
	result, err := query.Render(a.ctx, w, request)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.out.result(result, nil)
	}
	return a.out.raw(result.Text)
}
