package cli

import (
	"context"

	"git-session/cmd/git-session/internal/agent/install"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
)

func doctor(ctx context.Context, w *workspace.Workspace, request setup.DoctorRequest) (*report.Report, error) {
	result, err := setup.Doctor(ctx, w, request)
	if err != nil {
		return nil, err
	}
	return result.Add(install.Outdated(w)...), nil
}
