package workspace

import (
	"cmp"
	"path/filepath"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
)

const (
	sessionFile       = "session.json"
	formerSessionFile = "former-session.json"
	// ConversationsDir holds the files of agents' conversations, in the worktree's directory.
	ConversationsDir = "conversations"
)

// ConversationFile names one of a conversation's files.
func ConversationFile(conversation, ending string) string {
	return ConversationsDir + "/" + record.Digest(conversation)[:16] + "." + ending
}

// A Session is one stretch of work in one worktree. Each agent conversation has its own.
type Session struct {
	ID     string    `json:"id"`
	Closed bool      `json:"closed,omitempty"`
	Active time.Time `json:"active"`
	// Task outlives the session, for a detached HEAD.
	Task string `json:"task"`
	// Head is where the session began.
	Head string `json:"head,omitempty"`
	// Followed is the HEAD up to which rewritten commits were given their notes.
	Followed string `json:"followed,omitempty"`
	// Conversation is the agent conversation that it belongs to, if any.
	Conversation string `json:"conversation,omitempty"`
	View         View   `json:"view,omitzero"`
}

// A View is what a conversation knows, from the packet that it was last given.
type View struct {
	// Task stays the conversation's while Branch is checked out, whatever another binds it to.
	Task   string `json:"task"`
	Branch string `json:"branch"`
	// Handoff is the clock of the latest handoff that it has read or written.
	Handoff int64 `json:"handoff"`
}

// OpenID returns the session's id, or "" if it is no longer open.
func (s Session) OpenID(now time.Time) string {
	if s.Closed || s.IsIdle(now) {
		return ""
	}
	return s.ID
}

// IsIdle reports whether nothing has happened for so long that the session is over.
func (s Session) IsIdle(now time.Time) bool { return now.Sub(s.Active) >= task.MaxIdle }

// SessionIn returns a conversation's latest session, or else the worktree's. It may be over.
func SessionIn(dir *store.Dir, conversation string) (Session, error) {
	if conversation != "" {
		if own, _ := store.ReadJSON[Session](dir, ConversationFile(conversation, sessionFile)); own.ID != "" {
			return own, nil
		}
	}
	return store.ReadJSON[Session](dir, sessionFile)
}

// ForgetSession makes a conversation's commands follow the worktree's session from now on.
func ForgetSession(dir *store.Dir, conversation string) error {
	return dir.Rename(ConversationFile(conversation, sessionFile), ConversationFile(conversation, formerSessionFile))
}

// LastSessionOf is [SessionIn], but also finds the one that a conversation had before [ForgetSession].
func LastSessionOf(dir *store.Dir, conversation string) Session {
	s, _ := SessionIn(dir, conversation) // a damaged one is none
	if conversation == "" || s.Conversation == conversation {
		return s
	}
	return store.State[Session](ConversationFile(conversation, formerSessionFile)).Get(dir)
}

// LoadSession is [SessionIn] for whoever is acting.
func (w *Workspace) LoadSession() Session {
	saved, err := SessionIn(w.WorktreeDir, w.Env.Conversation)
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
	if saved == s {
		return
	}
	_ = store.WriteJSON(w.WorktreeDir, sessionFile, s)
	if s.Conversation != "" {
		_ = store.WriteJSON(w.WorktreeDir, ConversationFile(s.Conversation, sessionFile), s)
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
		last := s
		id := record.Digest(now.Format(time.RFC3339Nano), w.Identity().String(), w.Env.Machine, filepath.Base(w.Repo.WorkTree), last.ID+conversation)
		s = Session{ID: id[:12], Task: last.Task, Head: w.Position.Head, Followed: last.Followed}
		if last.Conversation == w.Env.Conversation {
			s.Conversation = last.Conversation
			s.View = last.View
		}
	}
	s.Active = now
	s.Conversation = cmp.Or(conversation, s.Conversation)
	return s, isNew
}

// IsOf reports whether the session belongs to the conversation that is acting.
func (s Session) IsOf(env Env) bool {
	return s.Conversation != "" && s.Conversation == env.Conversation
}

// SessionID returns the id of the open session, or "".
func (w *Workspace) SessionID() string { return w.LoadSession().OpenID(w.Env.Now()) }

// Reader identifies the session for the items that it takes.
func (s Session) Reader(worktree string) task.Reader {
	return task.Reader{Session: s.ID, Holder: record.Digest(worktree, s.Conversation)[:12]}
}
