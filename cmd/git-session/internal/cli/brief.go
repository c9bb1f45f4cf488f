package cli

import (
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/workspace"
)

func brief(a *app, w *workspace.Workspace, request ops.BriefRequest) error {
	result, err := ops.Brief(a.ctx, w, request)
	if err != nil {
		return err
	}
	err = a.out.result(result, func() string { return result.Text + result.String() })
	a.out.notices(result.Notices)
	return err
}
