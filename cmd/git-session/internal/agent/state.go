package agent

import (
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// The endings of a conversation's state files.
const (
	momentsFile  = "moments.json"
	turnFile     = "turn.json"
	answersFile  = "answers.json"
	settingsFile = "settings.json"
)

// moments is what the hooks that look at the work tree remember of a conversation.
type moments struct {
	// Started and StartedAt identify the last packet given, to notice a repeat.
	Started   string    `json:"started"`
	StartedAt time.Time `json:"started_at"`
	// Began is the fingerprint of the work tree when the conversation began.
	Began string `json:"began"`
	// Turn is the work tree when the present turn began.
	Turn moment `json:"turn"`
	// Blocked lists the latest fingerprints that a stop was blocked for, and Warned is what
	// the user was last told.
	Blocked []string `json:"blocked"`
	Warned  string   `json:"warned"`
	// Loops is Cursor's count of the turns that hooks have added to the conversation.
	Loops int `json:"loops"`
	// Saved is the work tree at the last save point.
	Saved   moment    `json:"saved"`
	SavedAt time.Time `json:"saved_at"`
}

// A turn is what the other hooks remember. It is kept small, since they run so often.
type turn struct {
	IsUnderWay bool   `json:"under_way"`
	IsPlanning bool   `json:"planning"`
	HasReplied bool   `json:"replied"`
	Branch     string `json:"branch"`
	LastCall   string `json:"last_call"`

	reminders
	claims
	inbox
	recalled
}

// update changes one of a conversation's files under a lock, since a client may run hooks
// side by side. A damaged file counts as empty.
func update[T moments | turn | answers](ctx context.Context, h *hook, ending string, change func(*T) error) error {
	return store.State[T](workspace.ConversationFile(h.conversationID(), ending)).Update(ctx, h.own, change)
}

// otherTurns returns the state of the worktree's other conversations.
func (h *hook) otherTurns() (others []turn) {
	for _, name := range h.own.List(workspace.ConversationsDir) {
		file := workspace.ConversationsDir + "/" + name
		if strings.HasSuffix(name, turnFile) && file != workspace.ConversationFile(h.conversationID(), turnFile) {
			other, _ := store.ReadJSON[turn](h.own, file)
			others = append(others, other)
		}
	}
	return others
}

// forgetOldConversations removes the files that have not been written for as long as a trail is kept.
func (h *hook) forgetOldConversations() {
	for _, name := range h.own.List(workspace.ConversationsDir) {
		file := workspace.ConversationsDir + "/" + name
		if info, err := h.own.Stat(file); err == nil && time.Since(info.ModTime()) > trail.Lifetime {
			_ = h.own.Remove(file) // the next start tries again
		}
	}
}
