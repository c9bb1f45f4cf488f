package cli

import (
	"context"

	"git-session/cmd/git-session/internal/agent/install"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/usecase/setup"
	"git-session/cmd/git-session/internal/workspace"
)

func doctor(ctx context.Context, w *workspace.Workspace, request setup.DoctorRequest) (*report.Report, error) {
	result, err := setup.Doctor(ctx, w, request)
	if err != nil {
		return nil, err
	}
	if paths := transcript.Unreadable(ctx, w); len(paths) > 0 {
		result.Add(report.Skip("transcripts", "nothing could be read from %s; what the hooks saw stands", text.List(paths)).
			Hint("the client's format may have changed: upgrade git-session"))
	}
	return result.Add(install.Outdated(w)...), nil
}
