package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

// stop ends a turn. The trail comes first, since git may fail or take too long.
func (h *hook) stop(ctx context.Context) (string, error) {
	ended, err := h.endTurn(ctx)
	if h.Recoverable || err != nil {
		return "", err
	}
	return h.withWorkspace(ctx, func(ctx context.Context, w *workspace.Workspace) (string, error) {
		if h.outcome() != conversation.Stopped {
			return "", h.pause(ctx, w, h.outcome())
		}
		if err := endPause(ctx, w); err != nil {
			return "", err
		}
		return h.review(ctx, w, ended)
	})
}

// endTurn captures the last message, and returns the turn as it was.
func (h *hook) endTurn(ctx context.Context) (ended turn, err error) {
	if h.Recoverable { // the client will try again
		return ended, nil
	}
	err = update(ctx, h, turnFile, func(state *turn) error {
		h.enterTurn(state)
		ended = *state
		state.IsUnderWay = false
		state.HasReplied = false
		return h.capture(ctx, func(t *trail.Trail) {
			t.Branch = state.Branch
			t.State = h.outcome()
			t.Say(h.said())
		})
	})
	return ended, err
}

// review answers a turn that changed files. It keeps its own count of blocks, since not
// every client says that a hook has blocked.
func (h *hook) review(ctx context.Context, w *workspace.Workspace, ended turn) (out string, err error) {
	const remembered = 50
	err = update(ctx, h, momentsFile, func(state *moments) error {
		wasProlonged := h.StopHookActive || h.LoopCount > state.Loops
		state.Loops = h.LoopCount
		changed, err := h.ownChanges(ctx, w, state)
		if len(changed) == 0 || ended.IsPlanning || err != nil {
			return err
		}
		warnings := closingWarnings(ctx, w)
		isCaptured := h.settings.Trail && (h.said() != "" || ended.HasReplied)
		mayBlock := !wasProlonged && (h.Status == "" || h.Status == "completed") && (!isCaptured || w.Settings().Stop == config.StopBlocks)
		switch {
		case mayBlock && h.isUnreported(changed) && !slices.Contains(state.Blocked, state.Turn.Fingerprint):
			state.Blocked = append(state.Blocked[max(0, len(state.Blocked)-remembered):], state.Turn.Fingerprint)
			out = h.block(blockReason(changed, warnings))
		case isCaptured && warnings != "" && warnings != state.Warned:
			out = h.tellUser("git session:\n" + strings.TrimSpace(warnings))
		}
		state.Warned = warnings
		return nil
	})
	if err != nil { // a block that cannot be remembered could repeat for ever
		return "", err
	}
	return out, nil
}

// ownChanges returns the files that this conversation changed in the turn, claims them,
// and begins the next turn.
func (h *hook) ownChanges(ctx context.Context, w *workspace.Workspace, state *moments) (changed []string, err error) {
	done, err := activitySince(ctx, w, state.Turn)
	if err != nil {
		return nil, err
	}
	others := h.otherTurns()
	for i := range others {
		if state.Turn.Fingerprint == "" { // with no start, nothing says that the turns overlapped
			others[i].Unnamed = time.Time{}
		}
	}
	state.Turn = done.Now
	err = update(ctx, h, turnFile, func(ended *turn) error {
		changed = slices.DeleteFunc(done.Changed, func(path string) bool {
			return ended.IsPlanning && !ended.HasEdited || !ended.isOwn(path, h.modified(path), others)
		})
		ended.claims = claims{Files: ended.Files}
		ended.claim(h.place, changed)
		ended.Branch = w.Position.Branch
		return h.capture(ctx, func(t *trail.Trail) {
			t.Branch = ended.Branch
			if !t.IsCovered {
				t.Edited(changed...)
			}
		})
	})
	return changed, err
}

// closingWarnings leaves out committing, pushing and handing off, which are the user's to ask for.
func closingWarnings(ctx context.Context, w *workspace.Workspace) (warnings string) {
	closing, err := finish.Check(ctx, w, finish.CheckRequest{})
	if err != nil {
		return ""
	}
	for _, l := range closing.Lines {
		if l.Status == report.StatusWarn && (l.Step == "verify" || l.Step == "log") && len(warnings) < maxContext/2 {
			warnings += l.String()
		}
	}
	return text.Clean(warnings)
}

func blockReason(changed []string, warnings string) string {
	return text.Clean("Files changed in this turn, and nothing was recorded since: " + text.Shorten(text.List(changed), 500) + ".\n" + warnings +
		`Record your place, then finish: git session note "what changed, and what is next" (or done ITEM, decide, tried; or the record tool). This is asked once.`)
}
