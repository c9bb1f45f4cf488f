package agent

import (
	"context"
	"errors"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// A site is a worktree with our folders open, for one conversation.
type site struct {
	gitdir.Place
	// own is our folder in the worktree's git directory, and clone that in the common one.
	own, clone *store.Dir
	settings   config.Hooks
	known      knownSettings
	visitor    workspace.Env
}

// knownSettings is what git said of the settings. That it is there also says that git found the
// conversation to be in this worktree.
type knownSettings struct {
	config.Hooks
	Stamp string `json:"stamp"`
}

func openSite(at gitdir.Place, visitor workspace.Env) (s *site, err error) {
	s = &site{Place: at, visitor: visitor}
	if s.own, err = store.Open(new(git.Repository), at.GitDir); err != nil {
		return nil, err
	}
	if s.clone, err = store.Open(new(git.Repository), at.CommonDir); err != nil {
		return nil, errors.Join(err, s.own.Close())
	}
	return s, nil
}

func (s *site) close() {
	_ = errors.Join(s.own.Close(), s.clone.Close()) // they are only handles
}

func (s *site) trails() trail.Store {
	return trail.Store{Dir: s.clone, Now: s.visitor.Now(), Lifetime: s.settings.TrailLifetime(), Machine: trail.Machine(s.visitor.Machine)}
}

func (s *site) file(ending string) string {
	return workspace.ConversationFile(s.visitor.Conversation, ending)
}

// loadSettings asks git once in a conversation, and again when a file of settings changes. It
// reports whether the conversation is this worktree's at all.
func (s *site) loadSettings(ctx context.Context, asksAnew, isGlobal bool) (isOurs bool, err error) {
	s.known = store.State[knownSettings](s.file(settingsFile)).Get(s.own)
	s.settings = s.known.Hooks
	if !asksAnew && s.known.Stamp == config.Stamp(s.Top, s.CommonDir) {
		return true, nil
	}
	repo, err := git.Runner{Dir: s.visitor.Dir}.Open(ctx)
	if _, isOutside := errors.AsType[*git.Error](err); isOutside {
		return false, nil
	}
	if err != nil || repo.WorkTree == "" {
		return false, err
	}
	if isGlobal && s.known.Stamp == "" {
		if ignored, err := isInIgnoredFolder(ctx, repo); ignored || err != nil {
			return false, err
		}
	}
	files, err := store.OpenWorkTree(repo)
	if err != nil {
		return false, err
	}
	defer files.Close()
	s.keepSettings(config.Load(ctx, repo, files).Hooks)
	return true, nil
}

func (s *site) keepSettings(settings config.Hooks) {
	s.settings = settings
	if now := (knownSettings{settings, config.Stamp(s.Top, s.CommonDir)}); now != s.known {
		s.known = now
		_ = store.State[knownSettings](s.file(settingsFile)).Set(s.own, now) // else the next hook asks again
	}
}

// isInIgnoredFolder reports whether git was started where the repository keeps no files, as in most
// folders under a repository of dotfiles.
func isInIgnoredFolder(ctx context.Context, repo *git.Repository) (bool, error) {
	if repo.Prefix == "" {
		return false, nil
	}
	if repo.Settings.Get("status.showuntrackedfiles") != "no" {
		err := repo.Command("check-ignore", "--quiet", "--no-index", "--", "./"+repo.Prefix+"file").Run(ctx)
		if git.Exited(err, 1) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	tracked, err := repo.Command("ls-files", "-z", "--", ":(literal)"+repo.Prefix).Text(ctx)
	return tracked == "", err
}
