package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

const (
	contactFile = "contact.json"
	// fetchTimeout bounds the fetch of start. Sync has no bound.
	fetchTimeout = 4 * time.Second
)

// contact is what the clone last learned from its remote.
type contact struct {
	FetchedAt time.Time `json:"fetched_at"`
	// Tip is where the remote had the branch that Tracking follows, while Tracking
	// was at Tracked.
	Tracking string `json:"tracking,omitempty"`
	Tracked  string `json:"tracked,omitempty"`
	Tip      string `json:"tip,omitempty"`
	// Pushed is the ref and commit of end's last push. A single-branch clone has no
	// tracking ref to show it.
	Pushed string `json:"pushed,omitempty"`
}

func (s *Session) updateContact(change func(*contact)) {
	known, _ := local.Load[contact](s.clone, contactFile)
	change(&known)
	_ = local.Save(s.clone, contactFile, known) // it only informs the packet
}

func (s *Session) fetchRemote(name string) journal.Remote {
	return journal.Remote{Name: name, Unattended: s.env.Terminal == nil}
}

func (s *Session) pushRemote(name string) journal.Remote {
	remote := s.fetchRemote(name)
	if url := s.repo.Settings.Get("remote." + name + ".pushurl"); url != s.repo.Settings.Get("remote."+name+".url") {
		remote.PushURL = url
	}
	return remote
}

// fetch brings in the notes and learns where the upstream branch is, quickly and
// without a prompt. Failing to reach the remote is no error.
func (s *Session) fetch(ctx context.Context) (received int, err error) {
	sources := s.remotes().NotesSources(s.repo.Settings)
	if len(sources) == 0 {
		return 0, nil
	}
	network, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	failures := make([]error, len(sources))
	var upstream contact
	var wg sync.WaitGroup
	for i, name := range sources {
		wg.Go(func() { failures[i] = s.journal.Download(network, journal.Remote{Name: name, Unattended: true}) })
	}
	wg.Go(func() { upstream = s.askUpstream(network) })
	wg.Wait()

	for _, name := range sources {
		count, err := s.journal.Merge(ctx, journal.Remote{Name: name})
		if received += count; err != nil {
			failures[0] = errors.Join(failures[0], err)
		}
	}
	s.named = nil // a binding may have arrived
	if s.fetched = packet.Current; failures[0] != nil {
		s.fetched = packet.Offline
		s.env.Warn("working from this clone's notes; " + text.OneLine(failures[0].Error()))
		return received, ctx.Err()
	}
	upstream.FetchedAt = s.env.Now()
	s.updateContact(func(c *contact) {
		upstream.Pushed = c.Pushed
		*c = upstream
	})
	return received, nil
}

func (s *Session) trackingRef() (remote, merge, tracking string) {
	key := "branch." + s.position.Branch
	remote, merge = s.repo.Settings.Get(key+".remote"), s.repo.Settings.Get(key+".merge")
	if name, ok := strings.CutPrefix(merge, "refs/heads/"); ok && slices.Contains(s.remotes().All, remote) {
		tracking = "refs/remotes/" + remote + "/" + name
	}
	return remote, merge, tracking
}

func (s *Session) askUpstream(ctx context.Context) (c contact) {
	if remote, merge, tracking := s.trackingRef(); tracking != "" {
		c.Tracking = tracking
		c.Tracked, _ = s.repo.Ref(ctx, tracking)
		c.Tip, _ = s.tree.RemoteTip(ctx, remote, merge)
	}
	return c
}

func (s *Session) syncState(ctx context.Context, status worktree.Status) (state packet.Sync, fetchedAt time.Time, err error) {
	known, _ := local.Load[contact](s.clone, contactFile)
	state = packet.Sync{Notes: packet.NoRemote, Branch: s.branchState(ctx, status, known)}
	remote := s.remotes().Notes
	if remote == "" {
		return state, known.FetchedAt, nil
	}
	ahead, err := s.journal.IsAhead(ctx, s.pushRemote(remote))
	switch {
	case ahead && s.fetched != packet.Offline:
		state.Notes = packet.Ahead
	case s.fetched != "":
		state.Notes = s.fetched
	default:
		state.Notes = packet.Unchecked
	}
	return state, known.FetchedAt, err
}

func (s *Session) branchState(ctx context.Context, status worktree.Status, known contact) string {
	if status.Upstream == "" {
		return packet.NoUpstream
	}
	ahead, behind := status.Ahead > 0, status.Behind > 0
	// The remote may be known to have moved on from the tracking ref.
	if _, _, tracking := s.trackingRef(); tracking == known.Tracking && known.Tip != "" && known.Tip != known.Tracked {
		if tracked, _ := s.repo.Ref(ctx, tracking); tracked == known.Tracked {
			behind = !s.commits().Contains(ctx, s.position.Head, known.Tip)
			ahead = ahead && known.Tip != s.position.Head
		}
	}
	switch {
	case ahead && behind:
		return packet.Diverged
	case ahead:
		return packet.Ahead
	case behind:
		return packet.Behind
	}
	return packet.Current
}
