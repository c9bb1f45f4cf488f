package cli

import (
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/workspace"
)

type trailFlags struct {
	query.TrailRequest
	Forget *string `placeholder:"ID" help:"Delete a conversation, and never read it in again."`
}

func showTrail(a *app, w *workspace.Workspace, flags trailFlags) error {
	if flags.Forget != nil {
		if flags.TrailRequest != (query.TrailRequest{}) {
			return fault.Usage("usage", "--forget takes one conversation, and no words").Hint("git session trail --forget ID")
		}
		result, err := query.ForgetTrail(a.ctx, w, *flags.Forget)
		if err != nil {
			return err
		}
		return a.out.report(result, result)
	}
	result, err := query.Trail(a.ctx, w, flags.TrailRequest)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.out.result(result, nil)
	}
	return a.out.page(result.String())
}
