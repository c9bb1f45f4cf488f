package load

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// openSessions returns the open sessions of all the clone's worktrees. Of a trail it takes only
// the agent's name and the time.
func openSessions(w *workspace.Workspace) (sessions []task.Activity) {
	now := w.Env.Now()
	for dir := range store.WorktreeDirs(w.Repo) {
		add := func(conversation, agent string, at time.Time) {
			s, _ := workspace.SessionIn(dir, conversation)
			if s.ID == "" || s.Closed || conversation != "" && s.Conversation != conversation {
				return
			}
			who := record.Record{Author: w.Identity().String(), Agent: agent}
			sessions = append(sessions, task.Activity{Session: s.ID, Task: cmp.Or(s.View.Task, s.Task), Who: who.Who(), At: later(at, s.Active)})
		}
		for _, t := range (trail.Store{Dir: dir, Now: now}).All() {
			add(t.Conversation, t.Agent, t.At)
		}
		add("", "", time.Time{})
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
func sessionsIn(w *workspace.Workspace, state *task.State) []task.Activity {
	own := w.SessionID()
	isAnothers := func(r *record.Record) bool { return r != nil && r.Session != own }
	isTakenByAnother := func(item *task.Item) bool { return isAnothers(item.Taken) }
	if slices.ContainsFunc(state.SinceHandoff, isAnothers) || slices.ContainsFunc(state.Items, isTakenByAnother) {
		return openSessions(w)
	}
	return nil
}
