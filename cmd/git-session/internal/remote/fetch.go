package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// The fetch of start gives a remote answerTimeout to answer. One that has answered gets
// transferTimeout, or else a large fetch would begin anew at every start. Sync has no bound.
const (
	answerTimeout   = 4 * time.Second
	transferTimeout = 2 * time.Minute
)

// Fetched is what a command learnt from the network. The zero value is that of one
// which did not ask.
type Fetched struct {
	// Notes is review.Current or review.Offline.
	Notes    string
	Received int
	// Branches says that the remote answered about the branch and its base.
	Branches bool
}

// Fetch brings in the notes and learns where the branch and its base are, quickly and
// without a prompt. Failing to reach the remote is no error.
func Fetch(ctx context.Context, w *workspace.Workspace) (Fetched, error) {
	sources := w.Remotes().NotesSources(w.Repo.Settings)
	if len(sources) == 0 {
		return Fetched{}, nil
	}
	watched, err := watchedBranches(ctx, w)
	if err != nil {
		return Fetched{}, err
	}
	network, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	transfer, giveUp := context.WithCancel(ctx)
	defer giveUp()
	deadline := time.AfterFunc(answerTimeout, giveUp)
	defer deadline.Stop()
	failures := make([]error, len(sources))
	var wg sync.WaitGroup
	for i, name := range sources {
		limit := network
		if name == w.Remotes().Fetch {
			limit = transfer
		}
		wg.Go(func() { failures[i] = w.Journal.Download(limit, journal.Remote{Name: name, Unattended: true}) })
	}
	answers := askBranches(network, w.Tree, w.Remotes().Fetch, watched)
	if answers != nil {
		deadline.Reset(transferTimeout)
	}
	wg.Wait()

	fetched := Fetched{Notes: review.Current, Branches: answers != nil}
	failure := failures[0] // the others are only read besides
	if errors.Is(failure, context.Canceled) {
		failure = journal.TimedOut(sources[0])
	}
	for _, name := range sources {
		count, err := w.Journal.Merge(ctx, journal.Remote{Name: name})
		fetched.Received += count
		failure = errors.Join(failure, err)
	}
	w.ForgetTask()
	if failure != nil {
		fetched.Notes = review.Offline
		w.Env.Warn("working from this clone's notes; " + text.OneLine(failure.Error()))
	}
	updateContact(ctx, w, func(c *contact) {
		c.learn(answers)
		if failure == nil {
			c.fetchedNow(w)
		}
	})
	return fetched, ctx.Err()
}

// watchedBranches returns the upstream and the base, as this clone has them.
func watchedBranches(ctx context.Context, w *workspace.Workspace) (watched []seen, err error) {
	_, base, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	for _, tracking := range slices.Compact([]string{upstreamOf(w).tracking, base}) {
		name, ok := strings.CutPrefix(tracking, "refs/remotes/"+w.Remotes().Fetch+"/")
		if !ok || err != nil {
			continue
		}
		branch := seen{Ref: "refs/heads/" + name, Tracking: tracking}
		branch.Tracked, err = w.Repo.Ref(ctx, tracking)
		watched = append(watched, branch)
	}
	return watched, err
}

// askBranches returns nil if the remote does not answer. It also fetches the commits that
// this clone lacks, since only they tell behind from diverged, or a conflict.
func askBranches(ctx context.Context, tree *worktree.Tree, remote string, watched []seen) []seen {
	if len(watched) == 0 {
		return nil
	}
	var refs, lacking []string
	for _, branch := range watched {
		refs = append(refs, branch.Ref)
	}
	tips, err := tree.RemoteTips(ctx, remote, refs)
	if err != nil {
		return nil
	}
	for i, branch := range watched {
		tip := tips[branch.Ref]
		watched[i].Tip = tip
		if !git.IsObjectID(tip) || tip == branch.Tracked {
			continue
		}
		if has, err := tree.History.HasCommit(ctx, tip); !has && err == nil {
			lacking = append(lacking, branch.Ref)
		}
	}
	if len(lacking) > 0 {
		_ = tree.FetchCommits(ctx, remote, lacking) // without them, a branch that has moved counts as behind
	}
	return watched
}
