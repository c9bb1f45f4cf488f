package load

import (
	"cmp"
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// openSessions returns the open sessions of all the clone's worktrees. Of a conversation it takes
// only the agent's name, the time, and whether its client has exited.
func openSessions(ctx context.Context, w *workspace.Workspace) (sessions []task.Activity) {
	var recent []*conversation.Conversation
	if logs, isOn := trail.Open(ctx, w); isOn {
		recent = logs.Recent(ctx, task.MaxIdle)
	}
	for dir := range store.WorktreeDirs(w.Repo) {
		add := func(c *conversation.Conversation) {
			s := workspace.LastSessionOf(dir, c.ID)
			if s.ID == "" || s.Closed {
				return
			}
			who := record.Record{Author: w.Identity().String(), Agent: c.Agent}
			sessions = append(sessions, task.Activity{
				Session:      s.ID,
				Task:         cmp.Or(s.View.Task, s.Task),
				Who:          who.Who(),
				Conversation: c.ID,
				At:           later(c.At, s.Active),
				// The user may go on with the session by hand.
				HasEnded: c.HasExited && s.Active.Sub(c.At) < time.Minute,
			})
		}
		for _, c := range recent {
			add(c)
		}
		add(new(conversation.Conversation))
	}
	return sessions
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// sessionsIn is openSessions where another session has a hand in the task, and else nothing.
func sessionsIn(ctx context.Context, w *workspace.Workspace, state *task.State) []task.Activity {
	own := w.SessionID()
	isAnothers := func(r *record.Record) bool { return r != nil && r.Session != own }
	isTakenByAnother := func(item *task.Item) bool { return isAnothers(item.Taken) }
	if slices.ContainsFunc(state.SinceHandoff, isAnothers) || slices.ContainsFunc(state.Items, isTakenByAnother) {
		return openSessions(ctx, w)
	}
	return nil
}
