package overview

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/trail"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// activeWithin is how lately someone must have done something to count as active.
const activeWithin = time.Hour

// Sessions returns the open sessions of all the clone's worktrees. Of a trail it takes only
// the agent's name and the time.
func Sessions(w *workspace.Workspace) (sessions []packet.Activity) {
	now := w.Env.Now()
	for dir := range workspace.WorktreeDirs(w.Repo) {
		add := func(conversation, agent string, at time.Time) {
			s, _ := workspace.SessionIn(dir, conversation)
			if s.ID == "" || s.Closed || conversation != "" && s.Conversation != conversation {
				return
			}
			who := record.Record{Author: w.Identity().String(), Agent: agent}
			sessions = append(sessions, packet.Activity{Session: s.ID, Task: cmp.Or(s.View.Task, s.Task), Who: who.Who(), At: later(at, s.Active)})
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

// activeOn returns who has lately been at a task and has not handed off, the latest first.
func activeOn(state *task.State, sessions []packet.Activity, now time.Time) []packet.Activity {
	var found []packet.Activity
	for _, r := range slices.Backward(state.Records) {
		if now.Sub(r.At) > activeWithin || r.Kind == record.KindEnd || r.Kind == record.KindClose || r == state.Pause {
			break
		}
		if !r.IsReply() {
			found = append(found, packet.Activity{Session: r.Session, Who: r.Who(), At: r.At})
		}
	}
	for _, s := range sessions {
		isSincePause := state.Pause == nil || s.At.Sub(state.Pause.At) > time.Minute
		if s.Task == state.Name && now.Sub(s.At) <= activeWithin && isSincePause && state.Closed == nil {
			found = append(found, s)
		}
	}
	active := []packet.Activity{}
	for _, a := range found {
		i := slices.IndexFunc(active, func(known packet.Activity) bool { return known.Session == a.Session })
		if i < 0 {
			i = len(active)
			active = append(active, a)
		}
		active[i].At = later(active[i].At, a.At).UTC().Truncate(time.Second)
		active[i].Ago = text.Ago(active[i].At, now)
	}
	slices.SortStableFunc(active, func(a, b packet.Activity) int { return b.At.Compare(a.At) })
	return active
}
