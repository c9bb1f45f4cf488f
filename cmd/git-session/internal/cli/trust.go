package cli

import (
	"strings"

	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
)

func trust(a *app, w *workspace.Workspace, request setup.TrustRequest) error {
	result, err := setup.Trust(a.ctx, w, request)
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

func describeTrust(result *setup.Trusted) string {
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
