package finish

import (
	"os"
	"slices"
	"strconv"

	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// runningDir has a file for each end that is under way in the clone, named by its process id.
const runningDir = "ending"

// A runningEnd is what one end tells the others.
type runningEnd struct {
	Task string `json:"task"`
	// Seen are the handoffs that were there when it began.
	Seen []string `json:"seen"`
}

// announceEnd tells other ends of this one, until done is called.
func announceEnd(w *workspace.Workspace, taskName string, seen []string) (done func()) {
	file := runningDir + "/" + strconv.Itoa(os.Getpid())
	_ = store.WriteJSON(w.CloneDir, file, runningEnd{taskName, seen}) // where that fails, so does the record
	return func() { _ = w.CloneDir.Remove(file) }
}

// seenHandoffs returns the handoffs that a new one replaces. It leaves those of an end that is
// still running, and one that another conversation has made behind this one's back.
func seenHandoffs(w *workspace.Workspace, state *task.State) []string {
	if isBehindConversation(w, state) {
		return nil
	}
	seen := state.Handoffs.IDs()
	for _, name := range w.CloneDir.List(runningDir) {
		file := runningDir + "/" + name
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if pid == os.Getpid() || !store.IsRunning(pid) {
			_ = w.CloneDir.Remove(file) // it was killed
			continue
		}
		if other, _ := store.ReadJSON[runningEnd](w.CloneDir, file); other.Task == state.Name {
			seen = slices.DeleteFunc(seen, func(id string) bool { return !slices.Contains(other.Seen, id) })
		}
	}
	return seen
}

// isBehindConversation is false once there are several handoffs, since this end is then the one
// to settle them.
func isBehindConversation(w *workspace.Workspace, state *task.State) bool {
	session := w.LoadSession()
	if len(state.Handoffs) != 1 || !session.IsOf(w.Env) {
		return false
	}
	latest := state.Handoffs.Latest()
	isAnothers := latest.Agent != "" && latest.Session != session.ID
	return isAnothers && latest.Clock > session.View.Handoff && w.Journal.IsLocal(latest)
}
