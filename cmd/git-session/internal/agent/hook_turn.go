package agent

import (
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/text"
)

// This file has the hooks that run inside a turn. They start no git, but to give a packet that is due.

// reminders count what was done since progress was last recorded.
type reminders struct {
	Steps int `json:"steps"`
	// Reported is the time of the report that Steps counts from.
	Reported time.Time `json:"reported"`
	// IsCommitCovered says that something was recorded since the last commit, and
	// AskedAtCommit that a commit without that was remarked on.
	IsCommitCovered bool `json:"commit_covered"`
	AskedAtCommit   bool `json:"asked_at_commit"`
}

func (h *hook) prompt(ctx context.Context) (string, error) {
	isPacketDue, news, err := h.beginTurn(ctx)
	if isPacketDue && err == nil {
		news, err = h.withWorkspace(ctx, h.firstWords)
	}
	return h.tell(news), err
}

// beginTurn keeps what the user typed.
func (h *hook) beginTurn(ctx context.Context) (isPacketDue bool, news string, err error) {
	if h.Subagent != "" { // those are the agent's words, and not the user's
		return false, "", nil
	}
	err = h.updateTurn(ctx, func(state *turn) error {
		if !state.IsUnderWay {
			state.Began = time.Now().Add(-clockSlack)
		}
		h.enterTurn(state)
		state.HasReplied = false
		isPacketDue = state.IsPacketDue
		state.IsPacketDue = false
		h.Source = state.Source
		if !h.TakesNoContext {
			news = strings.TrimSpace(h.news(&state.inbox) + "\n\n" + h.recall(state, h.namedInPrompt()))
		}
		event := conversation.Event{Kind: conversation.Prompt, Text: h.Typed, Activity: conversation.Working}
		if h.Typed == "" {
			event.Kind = conversation.Status
		}
		return h.capture(ctx, state, event)
	})
	return isPacketDue, news, err
}

// clockSlack is how far the times of files may lag behind the clock.
const clockSlack = 20 * time.Millisecond

func (h *hook) enterTurn(state *turn) {
	state.IsUnderWay = true
	state.Failure = ""
	if h.Mode != "" {
		state.IsPlanning = h.Mode == client.Planning
	}
}

func (h *hook) tool(ctx context.Context) (string, error) {
	call := h.Tool
	named := gitdir.Locate(h.env.Dir, call.Paths())
	files := h.FromTop(named)
	// A plan or a scratch file outside the work tree is no change to the work.
	isAllOutside := len(named) > 0 && len(files) == 0
	isChange := call.ChangesFiles() && !isAllOutside
	var remarks []string
	err := h.updateTurn(ctx, func(state *turn) error {
		if call.ID != "" && call.ID == state.LastCall { // two hook files name us
			return nil
		}
		state.LastCall = call.ID
		events := h.eventsOfCall(ctx, state, named, isChange)
		h.count(state, isChange, files)
		if h.Subagent == "" { // a subagent may outlast the turn, and has no place to record
			h.enterTurn(state)
			remarks = []string{h.news(&state.inbox), h.remind(&state.reminders, call)}
		}
		remarks = append(remarks, h.recall(state, h.FromTop(gitdir.Locate(h.env.Dir, call.Opened()))))
		return h.capture(ctx, state, events...)
	})
	if err != nil { // what cannot be remembered would be said at every step
		return "", err
	}
	return h.tell(remarks...), nil
}

// eventsOfCall returns what the log keeps of a tool call. Of most it is nothing, or a sign of life.
func (h *hook) eventsOfCall(ctx context.Context, state *turn, named []string, isChange bool) (events []conversation.Event) {
	call := h.Tool
	if call.ChangesFiles() {
		events = h.captureEdits(ctx, state, named)
	}
	if isChange && len(named) == 0 {
		events = append(events, conversation.Event{Kind: conversation.Edit})
	}
	if call.Script.Commits() && !call.HasFailed {
		if commit, found := lastCommit(h.Place, state.Place, state.Began); found {
			events = append(events, commit)
		}
	}
	if h.Subagent != "" {
		call.Plan = conversation.Event{}
		return append(events, call.Events()...)
	}
	events = append(events, call.Events()...)
	isKnownToWork := state.IsUnderWay && state.Failure == ""
	isSilent := len(events) == 0 && h.env.Now().Sub(state.LoggedAt) > time.Minute
	if !isKnownToWork || isSilent {
		events = append(events, conversation.Event{Kind: conversation.Status, Activity: conversation.Working})
	}
	return events
}

func (h *hook) count(state *turn, isChange bool, files []string) {
	if reported := h.lastReport(); !reported.Equal(state.Reported) {
		state.reminders = reminders{Reported: reported, IsCommitCovered: true}
	}
	if !isChange {
		return
	}
	state.Steps++
	state.HasEdited = true
	state.claim(h.Place, files)
	if len(files) == 0 {
		state.Unnamed = time.Now() // it is compared with files' times
	}
}

// remind asks for something that others can read, since the trail stays here.
func (h *hook) remind(state *reminders, call client.ToolCall) string {
	every := h.settings.ReportEvery
	if every == 0 {
		return ""
	}
	if call.Script.Commits() && !call.HasFailed {
		shouldAsk := !state.IsCommitCovered && !state.AskedAtCommit
		state.IsCommitCovered = false
		if shouldAsk {
			state.AskedAtCommit = true
			return "Nothing is recorded about that commit. If it rests on a decision, or if something was tried and failed, " +
				`others learn that only from: git session decide "what, and why" --evidence FILE, or git session tried "what failed".`
		}
	}
	steps := state.Steps
	if steps < every {
		return ""
	}
	state.Steps = 0
	return text.Count(steps, "step") + " changed files since progress was last recorded. " +
		`Only records last and reach other people. If they are not there yet, ` + howToRecord
}

// reply takes the agent's message from a client that does not give it to the stop hook.
func (h *hook) reply(ctx context.Context) error {
	if h.Said == "" {
		return nil
	}
	return h.updateTurn(ctx, func(state *turn) error {
		state.HasReplied = true
		return h.capture(ctx, state, conversation.Event{Kind: conversation.Reply, Text: h.Said})
	})
}

// howToRecord asks first for what only this conversation knows.
const howToRecord = `record the goal (git session note --goal "...") and each lasting rule that the user gave (git session note --rule "..."). ` +
	`Progress is recorded with: git session note "what changed" --next "what is next", or git session done ITEM.`

// summary keeps what the client has compacted the conversation to.
func (h *hook) summary(ctx context.Context) error {
	if h.Summary == "" || h.Subagent != "" {
		return nil
	}
	return h.updateTurn(ctx, func(state *turn) error {
		return h.capture(ctx, state, conversation.Event{Kind: conversation.Summary, Text: h.Summary})
	})
}
