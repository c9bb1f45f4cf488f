package agent

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/session"
)

func (h *hook) start(ctx context.Context, s *session.Session) (string, error) {
	compacted := h.Source == "compact"
	request := session.StartRequest{NoFetch: compacted, Conversation: h.conversation()}
	if compacted {
		request.Conversation = "" // whatever id it has, it goes on with the same session
	}
	p, err := s.Start(ctx, request)
	if err != nil {
		return "", err
	}
	asFacts(p)
	shown, err := s.Text(ctx, p, session.Shape{Budget: max(config.MinBudget, min(s.Settings(ctx).Budget, maxContext)-len(preface))})
	if err != nil {
		return "", err
	}
	isRepeat := false
	err = update(ctx, h.state, stateFile, func(state *hookState) error {
		started := record.Digest(h.conversation(), h.Source, shown)
		isRepeat = h.conversation() != "" && state.Started == started && h.env.Now().Sub(state.StartedAt).Abs() < repeatWindow
		if state.Started, state.StartedAt = started, h.env.Now(); compacted {
			return nil
		}
		activity, err := s.ActivitySince(ctx, session.Moment{})
		state.Turn, state.Saved = activity.Now, activity.Now
		return err
	})
	if err == nil && !compacted {
		err = update(ctx, h.state, stepsFile, func(state *stepState) error {
			*state = stepState{Every: s.Settings(ctx).ReportEvery, Settings: h.settingsStamp()}
			return nil
		})
	}
	if isRepeat {
		return "", err
	}
	return h.context(Start, preface+shown), err
}

// asFacts takes out the hints that would have an agent commit, push or approve.
func asFacts(p *packet.Packet) {
	for i, a := range p.Attention {
		if slices.ContainsFunc([]string{"commit", "session end", "push", "sync", "trust", "close", "git merge", "rebase", "git pull", "--continue", "--discard"},
			func(word string) bool { return strings.Contains(a.Fix, word) }) {
			p.Attention[i].Fix = "this is for the user to decide"
		}
	}
	p.Headline.Closing = "Progress is recorded with: git session note, todo, done, decide, ask, tried."
	if p.Empty {
		p.Headline.Closing = "Nothing is saved for this task yet. " + p.Headline.Closing
	}
}
