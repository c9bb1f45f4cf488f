package agent

import (
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// The endings of a conversation's state files.
const (
	momentsFile  = "moments.json"
	turnFile     = "turn.json"
	answersFile  = "answers.json"
	settingsFile = "settings.json"
	linksFile    = "links.json"
)

// moments is what the hooks that look at the work tree remember of a conversation. Each worktree has its own.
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

// A turn is what the other hooks remember, whichever worktree the agent is in. It is kept small, since
// they run so often.
type turn struct {
	IsUnderWay bool `json:"under_way"`
	IsPlanning bool `json:"planning"`
	HasReplied bool `json:"replied"`
	// IsPacketDue says that the start could not give the packet, and Source is that start's.
	Source      client.Source `json:"source,omitempty"`
	IsPacketDue bool          `json:"packet_due,omitempty"`
	conversation.Place
	LastCall string `json:"last_call"`
	// Began is when the user's message came, by the files' clock.
	Began time.Time `json:"began,omitzero"`
	// LoggedAt is the time of the log's last event.
	LoggedAt time.Time `json:"logged_at,omitzero"`
	// Failure is an error after which the client was going to try again, until it shows that it has.
	Failure conversation.Activity `json:"failure,omitempty"`

	reminders
	claims
	inbox
	recalled
}

// update changes one of a conversation's files under a lock, since a client may run hooks
// side by side. A damaged file counts as empty.
func update[T moments | answers](ctx context.Context, h *hook, ending string, change func(*T) error) error {
	return store.State[T](h.file(ending)).Update(ctx, h.own, change)
}

// updateTurn is update for the turn, whose place it brings up to date.
func (h *hook) updateTurn(ctx context.Context, change func(*turn) error) error {
	return store.State[turn](h.file(turnFile)).Update(ctx, h.clone, func(state *turn) error {
		if state.Worktree != h.Worktree() {
			state.Branch = ""
		}
		state.Place = placeOf(h.Place, state.Branch)
		return change(state)
	})
}

// otherTurns returns the state of the other conversations that have lately been in the worktree.
func (h *hook) otherTurns() (others []turn) {
	for _, name := range h.clone.List(workspace.ConversationsDir) {
		file := workspace.ConversationsDir + "/" + name
		if !strings.HasSuffix(name, turnFile) || file == h.file(turnFile) {
			continue
		}
		if info, err := h.clone.Stat(file); err != nil || time.Since(info.ModTime()) > task.MaxIdle {
			continue
		}
		if other := store.State[turn](file).Get(h.clone); other.Worktree == h.Worktree() {
			others = append(others, other)
		}
	}
	return others
}

// tidy removes what is left of old conversations, and takes over what an earlier release kept. What
// fails is tried again at the next start.
func (h *hook) tidy(ctx context.Context) {
	const stateLifetime = 14 * 24 * time.Hour
	for _, dir := range []*store.Dir{h.own, h.clone} {
		for _, name := range dir.List(workspace.ConversationsDir) {
			file := workspace.ConversationsDir + "/" + name
			if info, err := dir.Stat(file); err == nil && time.Since(info.ModTime()) > stateLifetime {
				_ = dir.Remove(file)
			}
		}
		if h.GitDir == h.CommonDir {
			break
		}
	}
	if h.settings.Trail {
		_ = h.trails().CarryOver(ctx, h.own, h.Worktree())
		h.trails().Tidy(ctx)
	}
}
