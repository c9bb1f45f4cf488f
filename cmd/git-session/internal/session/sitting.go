package session

import (
	"path/filepath"
	"time"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
)

const (
	sittingFile = "session.json"
	// ReportedFile is rewritten whenever progress is recorded in the worktree. Its
	// time lets a hook tell, without git, whether that came after an edit.
	ReportedFile = "reported"
	maxIdle      = 8 * time.Hour
)

// A sitting is what users call a session: one stretch of work in one worktree.
type sitting struct {
	ID     string    `json:"id"`
	Closed bool      `json:"closed,omitempty"`
	Active time.Time `json:"active"`
	// Task outlives the sitting, for a detached HEAD.
	Task string `json:"task"`
	// Head is where the sitting began.
	Head string `json:"head,omitempty"`
	// Conversation is the agent conversation that it belongs to, if any.
	Conversation string `json:"conversation,omitempty"`
	// Followed is the HEAD up to which rewritten commits were given their notes.
	Followed string `json:"followed,omitempty"`
}

func (s *Session) loadSitting() sitting {
	saved, err := local.Load[sitting](s.own, sittingFile)
	if err != nil {
		s.env.Warn(s.own.Path(sittingFile) + " is damaged; going on from the notes")
		_ = s.own.Remove(sittingFile)
	}
	return saved
}

func (s *Session) saveSitting(t sitting) {
	// A minute more or less does not matter to eight idle hours, and saves a write.
	if saved := s.loadSitting(); t.Active.Sub(saved.Active).Abs() < time.Minute {
		if saved.Active = t.Active; saved == t {
			return
		}
	}
	_ = local.Save(s.own, sittingFile, t) // without it, the next command opens a new session
}

func (t sitting) isOpen(now time.Time) bool {
	return t.ID != "" && !t.Closed && now.Sub(t.Active) < maxIdle
}

// openSitting returns the open session, and whether it had to be opened. The caller
// saves it. A conversation other than the sitting's own opens a new one.
func (s *Session) openSitting(conversation string) (open sitting, isNew bool) {
	open, now := s.loadSitting(), s.env.Now()
	otherConversation := conversation != "" && open.Conversation != "" && conversation != open.Conversation
	if isNew = !open.isOpen(now) || otherConversation; isNew {
		open.ID = record.Digest(now.Format(time.RFC3339Nano), s.identity().String(), s.env.Machine, filepath.Base(s.repo.WorkTree), open.ID)[:12]
		open.Closed, open.Head, open.Conversation = false, s.position.Head, ""
	}
	if open.Active = now; conversation != "" {
		open.Conversation = conversation
	}
	return open, isNew
}

// currentSessionID returns "" if no session is open.
func (s *Session) currentSessionID() string {
	if sitting := s.loadSitting(); sitting.isOpen(s.env.Now()) {
		return sitting.ID
	}
	return ""
}
