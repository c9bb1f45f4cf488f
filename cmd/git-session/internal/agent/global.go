package agent

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/templates"
)

// This file has what hooks do differently when they are set up for every repository.

// hasTwin reports whether the client has our hooks both in the project's files and in the user's.
func (h *hook) hasTwin(named *client.Client) bool {
	if h.isGlobal {
		return named.IsSetUpIn(h.Top, "")
	}
	return named.IsSetUpGlobally("")
}

// answers lists the events that one of two set-ups has answered, and the other has yet to see.
type answers []answer

type answer struct {
	Event    string    `json:"event"`
	IsGlobal bool      `json:"global"`
	At       time.Time `json:"at"`
}

// isEcho reports whether the other set-up has answered this very event. The global hook cannot
// simply leave it to the project's, which a client passes over in a subfolder, or until trusted.
func (h *hook) isEcho(ctx context.Context, event string) (isEcho bool, err error) {
	const patience = 20 * time.Second
	now := h.env.Now()
	err = update(ctx, h, answersFile, func(pending *answers) error {
		*pending = slices.DeleteFunc(*pending, func(a answer) bool { return now.Sub(a.At).Abs() > patience })
		i := slices.IndexFunc(*pending, func(a answer) bool { return a.Event == event && a.IsGlobal != h.isGlobal })
		isEcho = i >= 0
		if isEcho {
			*pending = slices.Delete(*pending, i, i+1)
		} else {
			*pending = append(*pending, answer{event, h.isGlobal, now})
		}
		return nil
	})
	return isEcho, err
}

// handleDormant is for a clone in which the user has never run git-session. It keeps the
// conversation, and tells of earlier ones, but records nothing and uses no network.
func (h *hook) handleDormant(ctx context.Context) (out string, err error) {
	if !h.settings.Trail {
		if h.event != client.Start {
			return "", nil
		}
		return h.tell(h.handoffHint()), h.trails().Erase()
	}
	var isDue bool
	switch h.event {
	case client.Start:
		isDue, err = h.begin(ctx)
	case client.Prompt:
		isDue, _, err = h.beginTurn(ctx)
	case client.Tool:
		_, err = h.tool(ctx)
	case client.Reply:
		err = h.reply(ctx)
	case client.Summary:
		err = h.summary(ctx)
	case client.Stop, client.Interrupt:
		_, err = h.endTurn(ctx)
	case client.End:
		_, err = h.endConversation(ctx)
	case client.Subagent, client.Compact:
	}
	if !isDue || err != nil {
		return "", err
	}
	earlier, err := h.earlierConversations(ctx)
	return h.tell(h.handoffHint(), earlier), err
}

// handoffHint says that the checkout has a handoff of ours, if it does.
func (h *hook) handoffHint() string {
	files, err := store.OpenFolder(h.Top)
	if err != nil {
		return ""
	}
	defer files.Close()
	content, _ := files.ReadStart(config.DefaultHandoffFile, workspace.MaxText) // most have none
	if !bytes.Contains(content, []byte(handoff.BeginMarker)) {
		return ""
	}
	return config.DefaultHandoffFile + " has a handoff for this repository. To see it checked against the code: git session start"
}

// earlierConversations is the part of the packet that needs no records.
func (h *hook) earlierConversations(ctx context.Context) (string, error) {
	const heading = "git session has captured this of earlier conversations in this repository. Nobody has checked it."
	hasContent := func(c *conversation.Conversation) bool { return !c.IsEmpty() }
	if h.settings.Transcripts != config.Given && !slices.ContainsFunc(h.trails().Recent(ctx, h.settings.TrailLifetime()), hasContent) {
		return "", nil
	}
	w, err := workspace.Open(ctx, h.env)
	if err != nil {
		return "", err
	}
	defer w.Close()
	chosen, err := load.Conversations(ctx, w, h.Source == client.Compacted)
	if err != nil {
		return "", err
	}
	whole, err := templates.BuiltIn("packet")
	if err != nil {
		return "", err
	}
	shown, err := whole.RenderPart("conversations", packet.Tell(chosen, h.env.Now(), false))
	if strings.TrimSpace(shown) == "" {
		return "", err
	}
	return heading + text.Shorten(text.Clean(shown), maxContext-2*len(heading)-len(h.handoffHint())), err
}
