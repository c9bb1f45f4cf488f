package session

import (
	"cmp"
	"os"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes"
)

const identityFile = "identity.json"

type identity struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

func (i identity) isWhole() bool { return i.Name != "" && i.Email != "" }

func (i identity) String() string {
	clean := strings.NewReplacer("<", "", ">", "").Replace
	return text.OneLine(text.Clean(clean(i.Name) + " <" + clean(i.Email) + ">"))
}

func (s *Session) configuredIdentity() identity {
	settings := s.repo.Settings
	return identity{
		Name:  cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), settings.Get("author.name"), settings.Get("user.name")),
		Email: cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), settings.Get("author.email"), settings.Get("user.email"), os.Getenv("EMAIL")),
	}
}

// identity returns who is acting. Some agents hide git's global config from
// their shell, so the identity last seen in this clone stands in, and failing
// that the account's name: a record is never refused for want of one.
func (s *Session) identity() identity {
	if s.author == nil {
		who := s.configuredIdentity()
		if !who.isWhole() {
			seen, _ := local.Load[identity](s.clone, identityFile)
			who.Name = cmp.Or(who.Name, seen.Name, os.Getenv("USER"), os.Getenv("USERNAME"), "unknown")
			who.Email = cmp.Or(who.Email, seen.Email)
		}
		s.author = &who
	}
	return *s.author
}

func (s *Session) rememberIdentity() {
	who := s.configuredIdentity()
	if seen, _ := local.Load[identity](s.clone, identityFile); who.isWhole() && seen != who {
		_ = local.Save(s.clone, identityFile, who) // only a fallback
	}
}

// lendIdentity lets "git commit" work where the identity is hidden.
func (s *Session) lendIdentity() {
	if who := s.identity(); who.isWhole() && !s.configuredIdentity().isWhole() {
		s.repo.Env = append(s.repo.Env, "GIT_AUTHOR_NAME="+who.Name, "GIT_AUTHOR_EMAIL="+who.Email,
			"GIT_COMMITTER_NAME="+who.Name, "GIT_COMMITTER_EMAIL="+who.Email)
	}
}

func (s *Session) signature() gitnotes.Signature {
	who := s.identity()
	return gitnotes.Signature{Name: who.Name, Email: who.Email, When: s.env.Now()}
}

// worktreeID tells worktrees apart without publishing their paths.
func (s *Session) worktreeID() string { return record.Digest(s.env.Machine, s.repo.GitDir)[:12] }
