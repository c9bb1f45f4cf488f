package ops

import (
	"context"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/workspace"
)

// withReported runs a write. If that misses what it names, which the packet may have shown
// from the handoff file alone, the file's lists are recorded and the write is run again.
func withReported(ctx context.Context, w *workspace.Workspace, write func() (*report.Recorded, error)) (*report.Recorded, error) {
	result, missed := write()
	if !fault.Is(missed, fault.NotFound) {
		return result, missed
	}
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	reported := load.Unrecorded(w, state)
	if len(reported) == 0 {
		return nil, missed
	}
	if _, err := w.Write(ctx, func(tx *workspace.Tx) error { return tx.Add(reported...) }); err != nil {
		return nil, err
	}
	w.Env.Tell("The lists of %s are now recorded, since its notes are not here.", reported[0].Source.Path)
	return write()
}
