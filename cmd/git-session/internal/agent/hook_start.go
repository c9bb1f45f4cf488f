package agent

import (
	"context"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/screen"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

func (h *hook) start(ctx context.Context, w *workspace.Workspace) (string, error) {
	compacted := h.Source == "compact"
	request := resume.StartRequest{NoFetch: compacted, Conversation: h.conversation()}
	if compacted {
		request.Conversation = "" // whatever id it has, it goes on with the same session
	}
	started, err := resume.Start(ctx, w, request)
	if err != nil {
		return "", err
	}
	p := started.Packet
	p.HideUserOnlyHints()
	shown, err := screen.Text(ctx, w, p, screen.Shape{Budget: max(config.MinBudget, min(w.Settings(ctx).Budget, maxContext)-len(preface))})
	if err != nil {
		return "", err
	}
	isRepeat := false
	err = update(ctx, h.state, stateFile, func(state *hookState) error {
		digest := record.Digest(h.conversation(), h.Source, shown)
		isRepeat = h.conversation() != "" && state.Started == digest && h.env.Now().Sub(state.StartedAt).Abs() < repeatWindow
		state.Started = digest
		state.StartedAt = h.env.Now()
		if compacted {
			return nil
		}
		activity, err := activitySince(ctx, w, moment{})
		state.Turn = activity.Now
		state.Saved = activity.Now
		return err
	})
	if err == nil && !compacted {
		err = update(ctx, h.state, stepsFile, func(state *stepState) error {
			*state = stepState{Every: w.Settings(ctx).ReportEvery, Settings: h.settingsStamp()}
			return nil
		})
	}
	if isRepeat {
		return "", err
	}
	return h.context(Start, preface+shown), err
}
