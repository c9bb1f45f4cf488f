package load

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/store"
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
		if err := g.addIncomingFrom(ctx, "refs/remotes/"+upstream, time.Time{}); err != nil {
			return err
		}
	}
	own := list.Where(g.stored.Records, func(r *record.Record) bool { return r.IsBy(g.Reader.Email) })
	if g.Target.NewCommits == 0 || len(own) == 0 || g.Phase.IsOver() {
		return nil
	}
	ref := "refs/remotes/" + g.Target.Ref
	if g.Target.Ref == g.Target.Name {
		ref = "refs/heads/" + g.Target.Name
	}
	return g.addIncomingFrom(ctx, ref, own[len(own)-1].At)
}

func (g gatherer) addIncomingFrom(ctx context.Context, ref string, since time.Time) error {
	tip, _, err := remote.Tip(ctx, g.w, ref)
	if tip == "" || err != nil {
		return err
	}
	commits, err := g.w.History().Between(ctx, g.Position.Head, tip, history.MaxListed)
	for _, c := range commits {
		isListed := slices.ContainsFunc(g.Incoming, func(other review.Incoming) bool { return other.ID == c.ID })
		if !c.At.Before(since) && !isListed {
			branch := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
			g.Incoming = append(g.Incoming, review.Incoming{Commit: c, Branch: branch})
		}
	}
	return err
}
