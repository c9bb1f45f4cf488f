package agent

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/workspace"
)

// stop blocks once if the turn changed files and nothing was recorded after that.
// It keeps its own count, since not every client says that a hook has blocked.
func (h *hook) stop(ctx context.Context, w *workspace.Workspace) (string, error) {
	const remembered = 50
	var changed []string
	err := update(ctx, h.state, stateFile, func(state *hookState) error {
		activity, err := activitySince(ctx, w, state.Turn)
		state.Turn = activity.Now
		if activity.Unreported && h.mayBlock() && !slices.Contains(state.Blocked, activity.Now.Fingerprint) {
			changed = activity.Changed
			state.Blocked = append(state.Blocked[max(0, len(state.Blocked)-remembered):], activity.Now.Fingerprint)
		}
		return err
	})
	if err != nil || changed == nil { // a block that cannot be remembered could repeat for ever
		return "", err
	}
	reason := "Files changed in this turn, and nothing was recorded since: " + text.Shorten(text.List(changed), 500) + ".\n"
	if closing, err := finish.Check(ctx, w, finish.CheckRequest{}); err == nil {
		for _, l := range closing.Lines {
			// Committing, pushing and handing off are the user's to ask for.
			if l.Status == report.StatusWarn && (l.Step == "verify" || l.Step == "log") && len(reason) < maxContext/2 {
				reason += l.String()
			}
		}
	}
	return h.block(text.Clean(reason + `Record your place, then finish: git session note "what changed, and what is next" ` +
		"(or done ITEM, decide, tried; or the record tool). This is asked once.")), nil
}

// save makes a local save point if the files have changed since the last.
func (h *hook) save(ctx context.Context, w *workspace.Workspace, event Event) error {
	return update(ctx, h.state, stateFile, func(state *hookState) error {
		if event == Compact && h.env.Now().Sub(state.SavedAt) < h.saveEvery {
			return nil
		}
		activity, err := activitySince(ctx, w, state.Saved)
		// Work that is both recorded and committed needs no save point.
		if err != nil || len(activity.Changed) == 0 || !activity.Unreported && len(activity.Now.Dirty) == 0 {
			return err
		}
		state.Saved = activity.Now
		state.SavedAt = h.env.Now()
		reason := cmp.Or(map[Event]string{Compact: "compaction"}[event], "end of conversation")
		_, err = finish.Pause(ctx, w, finish.PauseRequest{Reason: workspace.Text("save point at " + reason), Automatic: true})
		return err
	})
}
