package workspace

import (
	"cmp"
	"crypto/rand"
	"os"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes"
)

const lastIdentity store.State[Identity] = "identity.json"

// An Identity is who is acting.
type Identity struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	// IsBorrowed says that git has no whole identity here.
	IsBorrowed bool `json:"-"`
}

func (i Identity) isWhole() bool { return i.Name != "" && i.Email != "" }

func (i Identity) String() string {
	clean := strings.NewReplacer("<", "", ">", "").Replace
	return text.OneLine(text.Clean(clean(i.Name) + " <" + clean(i.Email) + ">"))
}

// Identity returns who is acting. Some agents hide git's global config from
// their shell, so the identity last seen in this clone stands in, and failing
// that the account's name: a record is never refused for want of one.
func (w *Workspace) Identity() Identity {
	if w.author != nil {
		return *w.author
	}
	settings := w.Repo.Settings
	who := Identity{
		Name:  cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), settings.Get("author.name"), settings.Get("user.name")),
		Email: cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), settings.Get("author.email"), settings.Get("user.email"), os.Getenv("EMAIL")),
	}
	if !who.isWhole() {
		seen := lastIdentity.Get(w.CloneDir)
		who.Name = cmp.Or(who.Name, seen.Name, os.Getenv("USER"), os.Getenv("USERNAME"), "unknown")
		who.Email = cmp.Or(who.Email, seen.Email)
		who.IsBorrowed = true
	}
	w.author = &who
	return who
}

// RememberIdentity keeps git's identity for the commands that will not see it.
func (w *Workspace) RememberIdentity() {
	seen := lastIdentity.Get(w.CloneDir)
	if who := w.Identity(); !who.IsBorrowed && who != seen {
		_ = lastIdentity.Set(w.CloneDir, who) // only a fallback
	}
}

// LendIdentity lets "git commit" work where the identity is hidden.
func (w *Workspace) LendIdentity() {
	if who := w.Identity(); who.IsBorrowed && who.isWhole() {
		w.Repo.Env = append(w.Repo.Env,
			"GIT_AUTHOR_NAME="+who.Name, "GIT_AUTHOR_EMAIL="+who.Email,
			"GIT_COMMITTER_NAME="+who.Name, "GIT_COMMITTER_EMAIL="+who.Email)
	}
}

func (i Identity) signature(when time.Time) gitnotes.Signature {
	return gitnotes.Signature{Name: i.Name, Email: i.Email, When: when}
}

// WorktreeID tells worktrees apart. It is random, since a new clone may take an old one's
// path. A worktree that the first release has used keeps the id that it had then.
func (w *Workspace) WorktreeID() string {
	if w.worktreeID == "" {
		saved, _ := w.WorktreeDir.Read(store.WorktreeID)
		w.worktreeID = string(saved)
	}
	if w.worktreeID == "" {
		w.worktreeID = record.Digest(rand.Text())[:12]
		if w.WorktreeDir.Exists(sessionFile) {
			w.worktreeID = record.Digest(w.Env.Machine, w.Repo.GitDir)[:12]
		}
		_ = w.WorktreeDir.Write(store.WorktreeID, []byte(w.worktreeID)) // where that fails, so does every record
	}
	return w.worktreeID
}
