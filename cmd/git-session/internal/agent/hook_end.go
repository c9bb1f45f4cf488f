package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

// saveTime keeps a save point within the time that clients allow at the end.
const saveTime = 2500 * time.Millisecond

func (h *hook) compact(ctx context.Context) error {
	return h.saveQuickly(ctx, func(ctx context.Context, w *workspace.Workspace) error {
		return h.savePoint(ctx, w, "compaction", h.saveEvery)
	})
}

// end closes a conversation. For most clients, an end in mid-turn is all that shows of a rate limit.
func (h *hook) end(ctx context.Context) error {
	outcome, err := h.endConversation(ctx)
	if h.Reason == "clear" { // Claude's MCP server goes on under the old id
		defer workspace.ForgetSession(h.own, h.conversationID()) //nolint:errcheck // it expires by itself
	}
	return errors.Join(err, h.saveQuickly(ctx, func(ctx context.Context, w *workspace.Workspace) error {
		if outcome != conversation.Stopped {
			return h.pause(ctx, w, outcome)
		}
		return h.savePoint(ctx, w, "end of conversation", 0)
	}))
}

// endConversation captures how the last turn ended.
func (h *hook) endConversation(ctx context.Context) (conversation.TrailState, error) {
	outcome := conversation.Stopped
	err := update(ctx, h, turnFile, func(state *turn) error {
		if !state.IsUnderWay {
			return nil
		}
		state.IsUnderWay = false
		outcome = h.whyCutOff()
		return h.capture(ctx, func(t *trail.Trail) { t.State = outcome })
	})
	return outcome, err
}

// whyCutOff says how a turn ended that had no stop event.
func (h *hook) whyCutOff() conversation.TrailState {
	switch {
	case h.tellsOfFailure: // so the user broke it off
		return conversation.Stopped
	case namesRateLimit(lastError(h.Transcript)):
		return conversation.RateLimited
	}
	return conversation.Failed
}

// lastError returns the error that the last line of a transcript reports, if any.
func lastError(transcript string) string {
	const tailSize = 16 << 10
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tailSize), tailSize))
	tail = bytes.TrimSpace(tail)
	var event struct {
		Payload struct {
			Error json.RawMessage `json:"error"`
		} `json:"payload"`
	}
	_ = json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &event) // any other line reports none
	return string(event.Payload.Error)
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
func (h *hook) pause(ctx context.Context, w *workspace.Workspace, outcome conversation.TrailState) error {
	state, err := w.State(ctx)
	if err != nil {
		return err
	}
	request := finish.PauseRequest{Reason: "cut off, perhaps by a rate limit", ByHook: true}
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
