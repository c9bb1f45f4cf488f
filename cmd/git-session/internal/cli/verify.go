package cli

import (
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

func verify(a *app, w *workspace.Workspace, request finish.VerifyRequest) error {
	request.Command = a.command
	result, err := finish.Verify(a.ctx, w, request)
	if err != nil {
		return err
	}
	return a.out.report(result, result.Report)
}
