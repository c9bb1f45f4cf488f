package load

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// toldFile lists what a person has been told once, in any worktree.
const toldFile = store.State[[]string]("told.json")

// NoteTold keeps later screens from saying these things again. What an agent reads does not count.
func NoteTold(w *workspace.Workspace, once []string) {
	const maxKept = 2000
	if len(once) == 0 || w.Env.Agent != "" {
		return
	}
	before := toldFile.Get(w.CloneDir)
	if all := record.Distinct(before, once); len(all) > len(before) {
		_ = toldFile.Set(w.CloneDir, list.Last(all, maxKept)) // else they are said again
	}
}

// addIncoming adds the commits that a pull would bring, and those that the target has gained since
// the reader's last record.
func (g gatherer) addIncoming(ctx context.Context, upstream string) error {
	if g.Sync.IsBehind() {
		tip, _, err := remote.Tip(ctx, g.w, "refs/remotes/"+upstream)
		if err != nil {
			return err
		}
		if err := g.addIncomingFrom(ctx, upstream, tip, time.Time{}); err != nil {
			return err
		}
	}
	if g.Target.NewCommits == 0 || g.Phase.IsOver() {
		return nil
	}
	for _, r := range slices.Backward(g.stored.Records) {
		if r.IsBy(g.Reader.Email) {
			return g.addIncomingFrom(ctx, g.Target.Ref, g.Target.Tip, r.At)
		}
	}
	return nil
}

func (g gatherer) addIncomingFrom(ctx context.Context, branch, tip string, since time.Time) error {
	if tip == "" {
		return nil
	}
	commits, err := g.w.History().Between(ctx, g.Position.Head, tip, history.MaxListed)
	for _, c := range commits {
		isListed := slices.ContainsFunc(g.Incoming, func(other review.Incoming) bool { return other.ID == c.ID })
		if !c.At.Before(since) && !isListed {
			c.Subject = g.w.Secrets().Mask(text.Clean(c.Subject))
			g.Incoming = append(g.Incoming, review.Incoming{Commit: c, Branch: branch})
		}
	}
	return err
}
