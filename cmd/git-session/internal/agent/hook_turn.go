package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
)

// This file has the hooks that run inside a turn. None of them starts git.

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
	if h.SubagentID != "" { // those are the agent's words, and not the user's
		return "", nil
	}
	var news string
	err := update(ctx, h, turnFile, func(state *turn) error {
		h.enterTurn(state)
		state.HasReplied = false
		if h.dialect == nested { // the others take no context here
			news = h.news(&state.inbox)
		}
		return h.capture(ctx, func(t *trail.Trail) {
			if t.Branch != state.Branch {
				h.trails().SetAside(t)
			}
			t.Branch = state.Branch
			t.Ask(h.asked())
		})
	})
	return h.context(Prompt, news), err
}

func (h *hook) enterTurn(state *turn) {
	state.IsUnderWay = true
	if h.PermissionMode+h.ComposerMode != "" {
		state.IsPlanning = h.isPlanning()
	}
	if branch, known := h.branch(); known {
		state.Branch = branch
	} else if branch == reftableHead && state.Branch == "" { // no start has asked git
		state.Branch = trail.AnyBranch
	}
}

func (h *hook) tool(ctx context.Context) (string, error) {
	call := h.toolCall()
	named := call.paths()
	files := h.fromTop(h.env.Dir, named)
	// A plan or a scratch file outside the work tree is no change to the work.
	isChange := call.changesFiles() && (len(files) > 0 || len(named) == 0)

	var remarks []string
	var capturing errgroup.Group // the trail is a file of its own, and the agent is waiting
	err := update(ctx, h, turnFile, func(state *turn) error {
		if h.ToolUseID != "" && h.ToolUseID == state.LastCall { // two hook files name us
			return nil
		}
		state.LastCall = h.ToolUseID
		isMain := h.SubagentID == "" // a subagent may outlast the turn, and has no place to record
		if isMain {
			h.enterTurn(state)
		}
		h.count(state, isChange, files)
		branch := state.Branch
		capturing.Go(func() error { return h.captureCall(ctx, call, branch, isChange, files) })
		if isMain {
			remarks = []string{h.news(&state.inbox), h.remind(&state.reminders, call)}
		}
		remarks = append(remarks, h.recall(state, h.fromTop(h.env.Dir, call.opened())))
		return nil
	})
	if err := cmp.Or(err, capturing.Wait()); err != nil { // what cannot be remembered would be said at every step
		return "", err
	}
	return h.context(Tool, strings.Join(slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }), "\n\n")), nil
}

func (h *hook) captureCall(ctx context.Context, call toolCall, branch string, isChange bool, files []string) error {
	return h.capture(ctx, func(t *trail.Trail) {
		t.Branch = branch
		if isChange {
			t.Edited(files...)
		}
		if call.isCommand() {
			t.Ran(call.script, call.exitCode())
		}
		if h.SubagentID == "" {
			t.State = conversation.Live
			call.updatePlan(t)
		}
	})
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
	state.claim(h.place, files)
	if len(files) == 0 {
		state.Unnamed = time.Now() // it is compared with files' times
	}
}

// remind asks for something that others can read, since the trail stays here.
func (h *hook) remind(state *reminders, call toolCall) string {
	every := h.settings.ReportEvery
	if every == 0 {
		return ""
	}
	if call.script.Commits() && !call.hasFailed() {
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
		`It is recorded with: git session note "what changed, and what is next", or git session done ITEM.`
}

// reply takes the agent's message from a client that does not give it to the stop hook.
func (h *hook) reply(ctx context.Context) error {
	return update(ctx, h, turnFile, func(state *turn) error {
		state.HasReplied = h.said() != ""
		return h.capture(ctx, func(t *trail.Trail) { t.Say(h.said()) })
	})
}
