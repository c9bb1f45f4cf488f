package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

// stop ends a turn. The log comes first, since git may fail or take too long.
func (h *hook) stop(ctx context.Context) (string, error) {
	ended, err := h.endTurn(ctx)
	if h.WillRetry || h.Subagent != "" || err != nil {
		return "", err
	}
	return h.withWorkspace(ctx, func(ctx context.Context, w *workspace.Workspace) (string, error) {
		if h.Outcome.IsCutOff() {
			return "", h.pause(ctx, w, h.Outcome)
		}
		if err := endPause(ctx, w); err != nil {
			return "", err
		}
		return h.review(ctx, w, ended)
	})
}

// endTurn keeps the last message and how the turn ended, and returns the turn as it was.
func (h *hook) endTurn(ctx context.Context) (ended turn, err error) {
	if h.Subagent != "" || h.Outcome == conversation.Working {
		return ended, nil
	}
	err = h.updateTurn(ctx, func(state *turn) error {
		h.enterTurn(state)
		ended = *state
		if h.WillRetry {
			state.Failure = h.Outcome
		} else {
			state.IsUnderWay = false
			state.HasReplied = false
		}
		event := conversation.Event{Kind: conversation.Reply, Text: h.Said, Activity: h.Outcome}
		if h.Said == "" {
			event.Kind = conversation.Status
		}
		return h.capture(ctx, state, event)
	})
	return ended, err
}

// review answers a turn that changed files. It keeps its own count of blocks, since not
// every client says that a hook has blocked.
func (h *hook) review(ctx context.Context, w *workspace.Workspace, ended turn) (out string, err error) {
	const remembered = 50
	w.KeepStatus()
	err = update(ctx, h, momentsFile, func(state *moments) error {
		wasProlonged := h.WasProlonged || h.Loops > state.Loops
		state.Loops = h.Loops
		changed, err := h.ownChanges(ctx, w, state)
		if len(changed) == 0 || ended.IsPlanning || err != nil {
			return err
		}
		warnings, gist := closingWarnings(ctx, w)
		hasLastWords := h.Said != "" || ended.HasReplied
		isCaptured := h.settings.Trail && hasLastWords
		wantsRecord := !isCaptured || w.Settings().Stop == config.StopBlocks
		mayBlock := !wasProlonged && h.Outcome == conversation.Waiting && !slices.Contains(state.Blocked, state.Turn.Fingerprint)
		switch {
		case wantsRecord && mayBlock && h.isUnreported(changed):
			state.Blocked = append(list.Last(state.Blocked, remembered), state.Turn.Fingerprint)
			out = h.Dialect.Block(blockReason(changed, warnings))
		case isCaptured && warnings != "" && gist != state.Warned:
			out = h.Dialect.Notice("git session:\n" + strings.TrimSpace(warnings))
		}
		state.Warned = gist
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
	err = h.updateTurn(ctx, func(ended *turn) error {
		changed = slices.DeleteFunc(done.Changed, func(path string) bool {
			hasOnlyPlanned := ended.IsPlanning && !ended.HasEdited
			return hasOnlyPlanned || !ended.isOwn(path, h.Modified(path), others)
		})
		ended.claims = claims{Files: ended.Files}
		ended.claim(h.Place, changed)
		ended.Branch = w.Position.Branch
		// What changed before the user's message is the user's own doing.
		edited := list.Where(changed, func(path string) bool { return !h.Modified(path).Before(ended.Began) })
		return h.captureUnnamed(ctx, ended, edited)
	})
	return changed, err
}

// closingWarnings leaves out committing, pushing and handing off, which are the user's to ask for. Their
// gist stays the same while only counts and times in them change.
func closingWarnings(ctx context.Context, w *workspace.Workspace) (warnings, gist string) {
	closing, err := finish.Check(ctx, w, finish.CheckRequest{})
	if err != nil {
		return "", ""
	}
	for _, l := range closing.Lines {
		isForAgent := l.Step == "verify" || l.Step == "log"
		if l.Status == report.StatusWarn && isForAgent && len(warnings) < maxContext/2 {
			warnings += l.String()
			gist += l.Step + " " + l.Fix + "\n"
		}
	}
	return text.Clean(warnings), gist
}

func blockReason(changed []string, warnings string) string {
	return text.Clean(client.BlockReason + ": " + text.Shorten(text.List(changed), 500) + ".\n" + warnings +
		"Before you finish, and if they are not there yet, " + howToRecord + " The record tool does the same. This is asked once.")
}

// captureUnnamed adds the edits that no tool call named, such as those of a script.
func (h *hook) captureUnnamed(ctx context.Context, state *turn, edited []string) error {
	if len(edited) == 0 || !h.settings.Trail {
		return nil
	}
	c := conversation.Fold(h.trails().Events(h.Conversation))
	if c.IsCovered { // the handoff has told of them
		return nil
	}
	var known []string
	for _, e := range c.Edits {
		if e.Worktree == state.Worktree && !e.At.Before(c.AskedAt) {
			known = append(known, e.Path)
		}
	}
	if edited = slices.DeleteFunc(edited, conversation.NewPaths(known).Has); len(edited) == 0 {
		return nil
	}
	return h.capture(ctx, state, conversation.Event{Kind: conversation.Edit, Files: edited})
}
