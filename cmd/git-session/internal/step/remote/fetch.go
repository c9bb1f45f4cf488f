package remote

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// fetchTimeout bounds the fetch of start. Sync has no bound.
const fetchTimeout = 4 * time.Second

// Fetched is what a command learnt from the network. The zero value is that of one
// which did not ask.
type Fetched struct {
	// Notes is packet.Current or packet.Offline.
	Notes    string
	Received int
}

// Fetch brings in the notes and learns where the upstream branch is, quickly and
// without a prompt. Failing to reach the remote is no error.
func Fetch(ctx context.Context, w *workspace.Workspace) (Fetched, error) {
	sources := w.Remotes().NotesSources(w.Repo.Settings)
	if len(sources) == 0 {
		return Fetched{}, nil
	}
	network, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	failures := make([]error, len(sources))
	var learnt contact
	var wg sync.WaitGroup
	for i, name := range sources {
		wg.Go(func() { failures[i] = w.Journal.Download(network, journal.Remote{Name: name, Unattended: true}) })
	}
	wg.Go(func() { learnt = askUpstream(network, w) })
	wg.Wait()

	fetched := Fetched{Notes: packet.Current}
	failure := failures[0] // the others are only read besides
	for _, name := range sources {
		count, err := w.Journal.Merge(ctx, journal.Remote{Name: name})
		fetched.Received += count
		failure = errors.Join(failure, err)
	}
	w.ForgetTask()
	if failure != nil {
		fetched.Notes = packet.Offline
		w.Env.Warn("working from this clone's notes; " + text.OneLine(failure.Error()))
		return fetched, ctx.Err()
	}
	learnt.FetchedAt = w.Env.Now()
	updateContact(w, func(c *contact) {
		learnt.Pushed = c.Pushed
		*c = learnt
	})
	return fetched, nil
}

// askUpstream learns nothing if either side fails to answer.
func askUpstream(ctx context.Context, w *workspace.Workspace) contact {
	u := upstreamOf(w)
	if u.tracking == "" {
		return contact{}
	}
	tracked, refErr := w.Repo.Ref(ctx, u.tracking)
	tip, err := w.Tree.RemoteTip(ctx, u.remote, u.ref)
	if refErr != nil || err != nil {
		return contact{}
	}
	return contact{Tracking: u.tracking, Tracked: tracked, Tip: tip}
}

// State says how the notes and the branch stand to the remote.
func State(ctx context.Context, w *workspace.Workspace, status worktree.Status, fetched Fetched) (state packet.Sync, fetchedAt time.Time, err error) {
	known := lastContact(w)
	if state.Branch, err = branchState(ctx, w, status, known); err != nil {
		return state, known.FetchedAt, err
	}
	name := w.Remotes().Notes
	if name == "" {
		state.Notes = packet.NoRemote
		return state, known.FetchedAt, nil
	}
	state.Notes = cmp.Or(fetched.Notes, packet.Unchecked)
	ahead, err := w.Journal.IsAhead(ctx, ForPush(w, name))
	if ahead && fetched.Notes != packet.Offline {
		state.Notes = packet.Ahead
	}
	return state, known.FetchedAt, err
}

func branchState(ctx context.Context, w *workspace.Workspace, status worktree.Status, known contact) (string, error) {
	if status.Upstream == "" {
		return packet.NoUpstream, nil
	}
	ahead := status.Ahead > 0
	behind := status.Behind > 0
	// The remote may be known to have moved on from the tracking ref.
	if tracking := upstreamOf(w).tracking; tracking == known.Tracking && known.Tip != "" && known.Tip != known.Tracked {
		tracked, refErr := w.Repo.Ref(ctx, tracking)
		hasTip, err := w.History().Contains(ctx, w.Position.Head, known.Tip)
		if err := cmp.Or(refErr, err); err != nil {
			return "", err
		}
		if tracked == known.Tracked {
			behind = !hasTip
			ahead = ahead && known.Tip != w.Position.Head
		}
	}
	switch {
	case ahead && behind:
		return packet.Diverged, nil
	case ahead:
		return packet.Ahead, nil
	case behind:
		return packet.Behind, nil
	}
	return packet.Current, nil
}
