package workspace

import (
	"cmp"
	"path/filepath"
	"time"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
)

const (
	sessionFile = "session.json"
	maxIdle     = 8 * time.Hour
)

// A Session is one stretch of work in one worktree.
type Session struct {
	ID     string    `json:"id"`
	Closed bool      `json:"closed,omitempty"`
	Active time.Time `json:"active"`
	// Task outlives the session, for a detached HEAD.
	Task string `json:"task"`
	// Head is where the session began.
	Head string `json:"head,omitempty"`
	// Conversation is the agent conversation that it belongs to, if any.
	Conversation string `json:"conversation,omitempty"`
	// Followed is the HEAD up to which rewritten commits were given their notes.
	Followed string `json:"followed,omitempty"`
}

// OpenID returns the session's id, or "" if it is no longer open.
func (s Session) OpenID(now time.Time) string {
	if s.Closed || s.IsIdle(now) {
		return ""
	}
	return s.ID
}

// IsIdle reports whether nothing has happened for so long that the session is over.
func (s Session) IsIdle(now time.Time) bool { return now.Sub(s.Active) >= maxIdle }

// LoadSession returns the worktree's latest session, which may be over.
func (w *Workspace) LoadSession() Session {
	saved, err := local.Load[Session](w.WorktreeDir, sessionFile)
	if err != nil {
		w.Env.Warn(w.WorktreeDir.Path(sessionFile) + " is damaged; going on from the notes")
		_ = w.WorktreeDir.Remove(sessionFile)
	}
	return saved
}

// SaveSession keeps s if it can. If not, the next command opens a new one.
func (w *Workspace) SaveSession(s Session) {
	w.WorktreeID() // a session with no id beside it would pass for the first release's
	saved := w.LoadSession()
	// A minute more or less does not matter to eight idle hours, and saves a write.
	if s.Active.Sub(saved.Active).Abs() < time.Minute {
		saved.Active = s.Active
	}
	if saved != s {
		_ = local.Save(w.WorktreeDir, sessionFile, s)
	}
}

// OpenSession returns the open session, and whether it had to be opened. The caller
// saves it. A conversation other than the session's own opens a new one.
func (w *Workspace) OpenSession(conversation string) (s Session, isNew bool) {
	now := w.Env.Now()
	s = w.LoadSession()
	otherConversation := conversation != "" && s.Conversation != "" && conversation != s.Conversation
	isNew = s.OpenID(now) == "" || otherConversation
	if isNew {
		id := record.Digest(now.Format(time.RFC3339Nano), w.Identity().String(), w.Env.Machine, filepath.Base(w.Repo.WorkTree), s.ID)
		s = Session{ID: id[:12], Task: s.Task, Head: w.Position.Head, Followed: s.Followed}
	}
	s.Active = now
	s.Conversation = cmp.Or(conversation, s.Conversation)
	return s, isNew
}

// SessionID returns the id of the open session, or "".
func (w *Workspace) SessionID() string { return w.LoadSession().OpenID(w.Env.Now()) }
