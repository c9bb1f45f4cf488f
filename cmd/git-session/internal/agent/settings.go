package agent

import (
	"context"
	"errors"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// knownSettings is what git said of the settings. That it is there also says that git found the
// conversation to be in this worktree.
type knownSettings struct {
	config.Hooks
	Stamp string `json:"stamp"`
}

// loadSettings asks git once in a conversation, and again when a file of settings changes. It
// reports whether the conversation is this worktree's at all.
func (h *hook) loadSettings(ctx context.Context, event Event) (isOurs bool, err error) {
	known, _ := store.ReadJSON[knownSettings](h.own, workspace.ConversationFile(h.conversationID(), settingsFile))
	h.known = known
	h.settings = known.Hooks
	if event != Start && known.Stamp == config.Stamp(h.top, h.commonDir) {
		return true, nil
	}
	repo, err := git.Runner{Dir: h.env.Dir}.Open(ctx)
	if _, isOutside := errors.AsType[*git.Error](err); isOutside {
		return false, nil
	}
	if err != nil || repo.WorkTree == "" {
		return false, err
	}
	if h.isGlobal && known.Stamp == "" {
		if ignored, err := isInIgnoredFolder(ctx, repo); ignored || err != nil {
			return false, err
		}
	}
	files, err := store.OpenWorkTree(repo)
	if err != nil {
		return false, err
	}
	defer files.Close()
	h.keepSettings(config.Load(ctx, repo, files).Hooks)
	return true, nil
}

func (h *hook) keepSettings(settings config.Hooks) {
	h.settings = settings
	if now := (knownSettings{settings, config.Stamp(h.top, h.commonDir)}); now != h.known {
		h.known = now
		_ = store.WriteJSON(h.own, workspace.ConversationFile(h.conversationID(), settingsFile), now) // else the next hook asks again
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
