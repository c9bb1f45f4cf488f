package agent

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

// repeatWindow is how close two identical start events are to count as one.
const repeatWindow = 5 * time.Second

func (h *hook) start(ctx context.Context) (string, error) {
	isDue, err := h.begin(ctx)
	if !isDue && err == nil { // the first prompt gives it
		return "", nil
	}
	shown, packetErr := h.withWorkspace(ctx, h.firstWords)
	return h.tell(shown), cmp.Or(err, packetErr)
}

// begin opens the conversation's log, and reports whether the agent is to get the packet now.
func (h *hook) begin(ctx context.Context) (isDue bool, err error) {
	h.tidy(ctx)
	isDue = !h.TakesNoContext || !h.hasOwnHook(h.Place, client.Prompt)
	if h.Source == client.Cleared {
		h.markCleared(ctx)
	}
	return isDue, h.updateTurn(ctx, func(state *turn) error {
		state.IsPacketDue = !isDue
		state.Source = h.Source
		state.Told = nil // a compaction has lost it
		if h.Source == client.Compacted {
			return nil
		}
		*state = turn{IsPlanning: h.Mode == client.Planning, IsPacketDue: !isDue, Source: h.Source, Place: state.Place, claims: claims{Files: state.Files}}
		state.Reported = h.lastReport()
		return h.capture(ctx, state, conversation.Event{Kind: conversation.Start})
	})
}

// markCleared finds the conversation that the user has just discarded, where its end did not say so.
func (h *hook) markCleared(ctx context.Context) {
	last := list.Find(h.trails().Recent(ctx, task.MaxIdle), func(c *conversation.Conversation) bool {
		return c.ID != h.Conversation && c.Agent == h.client.Name && c.Place.Worktree == h.Worktree() && c.Activity != conversation.Working
	})
	if last != nil && !last.IsCleared {
		_ = h.trails().Append(ctx, conversation.Event{At: h.env.Now(), Kind: conversation.Clear, ID: last.ID}) // at worst it is shown
	}
}

// firstWords returns the packet, unless the conversation has only just had it.
func (h *hook) firstWords(ctx context.Context, w *workspace.Workspace) (string, error) {
	var out string
	err := update(ctx, h, momentsFile, func(state *moments) error {
		shown, err := h.packet(ctx, w, state)
		digest := record.Digest(string(h.Source), shown)
		isRepeat := h.Conversation != "" && state.Started == digest && h.env.Now().Sub(state.StartedAt).Abs() < repeatWindow
		state.Started = digest
		state.StartedAt = h.env.Now()
		if !isRepeat && shown != "" {
			out = preface + shown
		}
		return err
	})
	if err != nil {
		return out, err
	}
	return out, h.updateTurn(ctx, func(state *turn) error {
		state.Branch = w.Position.Branch
		h.news(&state.inbox) // the packet has it all
		return nil
	})
}

// packet returns the text for the agent, and notes how the conversation finds the work tree.
func (h *hook) packet(ctx context.Context, w *workspace.Workspace, state *moments) (string, error) {
	w.KeepStatus()
	found, err := activitySince(ctx, w, moment{})
	if err != nil {
		return "", err
	}
	request := resume.StartRequest{IsCompacted: h.Source == client.Compacted}
	isGoingOn := request.IsCompacted || h.Source == client.Resumed
	request.IsContinuing = isGoingOn && found.Now.Fingerprint != state.Began
	if request.IsCompacted { // whatever id it has, it goes on with the same session
		request.NoFetch = true
	} else {
		request.Conversation = h.Conversation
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
	s, code, err := load.Situation(ctx, w, remote.Fetched{})
	if err == nil && s.State.IsEmpty() { // it may have a worktree of its own
		err = load.AddContext(ctx, w, s, code, false)
	}
	if err != nil {
		return "", err
	}
	rules, err := w.Templates.Render("subagent", packet.Build(s, packet.Audience{IsAgent: true}))
	if strings.TrimSpace(rules) == "" {
		return "", err
	}
	return h.tell(preface + text.Shorten(rules, maxContext/2)), err
}
