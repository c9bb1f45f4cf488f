package cli

import (
	"cmp"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

func syncNotes(a *app, w *workspace.Workspace, request finish.SyncRequest) error {
	result, err := finish.Sync(a.ctx, w, request)
	if err != nil {
		return err
	}
	if !a.JSON {
		err = a.out.text(report.Log{Records: result.Records}.Text(true))
	}
	return cmp.Or(err, a.out.report(result, result.Report))
}
