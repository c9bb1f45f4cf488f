package agent

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

// repeatWindow is how close two identical start events are to count as one.
const repeatWindow = 5 * time.Second

func (h *hook) start(ctx context.Context, w *workspace.Workspace) (string, error) {
	h.forgetOldConversations()
	var out string
	err := update(ctx, h, momentsFile, func(state *moments) error {
		shown, err := h.packet(ctx, w, state)
		digest := record.Digest(h.Source, shown)
		isRepeat := h.conversationID() != "" && state.Started == digest && h.env.Now().Sub(state.StartedAt).Abs() < repeatWindow
		state.Started = digest
		state.StartedAt = h.env.Now()
		if !isRepeat && shown != "" {
			out = h.context(Start, preface+shown)
		}
		return err
	})
	if err != nil {
		return out, err
	}
	return out, update(ctx, h, turnFile, func(state *turn) error {
		if !h.isAfterCompaction() {
			*state = turn{IsPlanning: h.isPlanning(), claims: claims{Files: state.Files}}
			state.Reported = h.lastReport()
		}
		state.Branch = w.Position.Branch
		state.Told = nil     // a compaction has lost it
		h.news(&state.inbox) // the packet has it all
		return nil
	})
}

func (h *hook) isAfterCompaction() bool { return h.Source == "compact" }

// packet returns the text for the agent, and notes how the conversation finds the work tree.
func (h *hook) packet(ctx context.Context, w *workspace.Workspace, state *moments) (string, error) {
	found, err := activitySince(ctx, w, moment{})
	if err != nil {
		return "", err
	}
	request := resume.StartRequest{IsContinuing: found.Now.Fingerprint != state.Began && (h.isAfterCompaction() || h.Source == "resume")}
	if h.isAfterCompaction() { // whatever id it has, it goes on with the same session
		request.NoFetch = true
	} else {
		request.Conversation = h.conversationID()
		state.Began = cmp.Or(state.Began, found.Now.Fingerprint)
		state.Turn = found.Now
		state.Saved = found.Now
	}
	started, err := resume.Start(ctx, w, request)
	if err != nil {
		return "", err
	}
	budget := max(config.MinBudget, min(w.Settings().Budget, maxContext)-len(preface))
	shown, _, err := screen.Text(ctx, w, started.Situation, screen.Shape{Budget: budget, ForAgent: true})
	return shown, err
}

// subagent gives what binds every part of the work, and no more.
func (h *hook) subagent(ctx context.Context, w *workspace.Workspace) (string, error) {
	s, _, err := load.Situation(ctx, w, remote.Fetched{})
	if err != nil {
		return "", err
	}
	rules, err := w.Templates.Render("subagent", packet.Build(s, packet.Audience{IsAgent: true}))
	if strings.TrimSpace(rules) == "" {
		return "", err
	}
	return h.context(Subagent, preface+text.Shorten(rules, maxContext/2)), err
}
