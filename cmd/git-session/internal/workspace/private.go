package workspace

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/config"
)

// GuardPrivacy has [config.NoRemote] set in a private clone that has no remote of its own,
// and in no other.
func (w *Workspace) GuardPrivacy(ctx context.Context) error {
	remotes := w.Remotes()
	isNeeded := w.Policy().IsPrivate() && remotes.Notes == ""
	if isNeeded == slices.Contains(w.Repo.Settings.All(config.RemoteKey), config.NoRemote) {
		return nil
	}
	args := []string{"config", "--local", "--add", config.RemoteKey, config.NoRemote}
	if !isNeeded {
		args = []string{"config", "--local", "--fixed-value", "--unset-all", config.RemoteKey, config.NoRemote}
	}
	return w.Repo.Command(args...).Run(ctx)
}
