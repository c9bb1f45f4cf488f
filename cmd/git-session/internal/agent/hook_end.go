package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

// saveTime keeps a save point within the time that clients allow at the end.
const saveTime = 2500 * time.Millisecond

func (h *hook) compact(ctx context.Context) error {
	return h.saveQuickly(ctx, func(ctx context.Context, w *workspace.Workspace) error {
		return h.savePoint(ctx, w, "compaction", h.client.SaveEvery)
	})
}

// end closes a conversation. For most clients, an end in mid-turn is all that shows of a rate limit.
func (h *hook) end(ctx context.Context) error {
	outcome, err := h.endConversation(ctx)
	if h.IsClearing { // Claude's MCP server goes on under the old id
		defer workspace.ForgetSession(h.own, h.Conversation) //nolint:errcheck // it expires by itself
	}
	return errors.Join(err, h.saveQuickly(ctx, func(ctx context.Context, w *workspace.Workspace) error {
		if outcome.IsCutOff() {
			return h.pause(ctx, w, outcome)
		}
		return h.savePoint(ctx, w, "end of conversation", 0)
	}))
}

// endConversation keeps how the last turn ended, and returns that if the turn was still under way.
func (h *hook) endConversation(ctx context.Context) (outcome conversation.Activity, err error) {
	err = h.updateTurn(ctx, func(state *turn) error {
		if state.IsUnderWay {
			outcome = cmp.Or(state.Failure, h.Outcome)
		}
		state.IsUnderWay = false
		state.Failure = ""
		events := []conversation.Event{{Kind: conversation.Exit, Activity: outcome}}
		if h.IsClearing {
			events = append(events, conversation.Event{Kind: conversation.Clear})
		}
		return h.capture(ctx, state, events...)
	})
	return outcome, err
}

func (h *hook) saveQuickly(ctx context.Context, save func(context.Context, *workspace.Workspace) error) error {
	ctx, cancel := context.WithTimeout(ctx, saveTime)
	defer cancel()
	_, err := h.withWorkspace(ctx, func(ctx context.Context, w *workspace.Workspace) (string, error) { return "", save(ctx, w) })
	return err
}

// savePoint makes a local one if the files have changed since the last, and that is old enough.
func (h *hook) savePoint(ctx context.Context, w *workspace.Workspace, occasion string, spacing time.Duration) error {
	return update(ctx, h, momentsFile, func(state *moments) error {
		if spacing > 0 && h.env.Now().Sub(state.SavedAt) < spacing {
			return nil
		}
		done, err := activitySince(ctx, w, state.Saved)
		// Work that is both recorded and committed needs no save point.
		if err != nil || len(done.Changed) == 0 || !h.isUnreported(done.Changed) && len(done.Now.Dirty) == 0 {
			return err
		}
		state.Saved = done.Now
		state.SavedAt = h.env.Now()
		_, err = finish.Pause(ctx, w, finish.PauseRequest{Reason: workspace.Text("save point at " + occasion), Automatic: true})
		return err
	})
}

// pause records that a turn was cut off, with no word of the conversation. A pause of the
// user's own says more, and stays.
func (h *hook) pause(ctx context.Context, w *workspace.Workspace, outcome conversation.Activity) error {
	state, err := w.State(ctx)
	if err != nil {
		return err
	}
	request := finish.PauseRequest{Reason: "cut off in mid-turn", ByHook: true}
	request.IsCompleted = conversation.Fold(h.trails().Events(h.Conversation)).HasCompleted
	if outcome == conversation.RateLimited {
		request.Reason = "rate-limit"
	}
	if state.Pause == nil && state.Closed == nil {
		_, err = finish.Pause(ctx, w, request)
	}
	return errors.Join(err, update(ctx, h, momentsFile, func(moments *moments) error {
		_, err := h.ownChanges(ctx, w, moments)
		if state.Pause == nil {
			moments.Saved = moments.Turn
		}
		return err
	}))
}

// endPause lifts a hook's pause, now that a turn has come to its end.
func endPause(ctx context.Context, w *workspace.Workspace) error {
	state, err := w.State(ctx)
	if err == nil && state.Pause != nil && state.Pause.Pause.ByHook {
		_, err = w.WriteOne(ctx, task.GoingOn())
	}
	return err
}
