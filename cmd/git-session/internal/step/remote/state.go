package remote

import (
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// AddState says how the notes and the branch stand to the remote.
func AddState(ctx context.Context, w *workspace.Workspace, f *packet.Facts, status worktree.Status, fetched Fetched) error {
	known := lastContact(w)
	f.FetchedAt = known.FetchedAt
	if err := addBranchState(ctx, w, f, status, fetched); err != nil {
		return err
	}
	f.Sync.Private = w.Remotes().IsPrivate
	name := w.Remotes().Notes
	if name == "" {
		f.Sync.Notes = packet.NoRemote
		return nil
	}
	f.SyncMayHelp = fetched.Notes != packet.Current && known.FetchedOn != w.Position.Head
	f.Sync.Notes = cmp.Or(fetched.Notes, packet.Unchecked)
	ahead, err := w.Journal.IsAhead(ctx, ForPush(w, name))
	if ahead && fetched.Notes != packet.Offline {
		f.Sync.Notes = packet.Ahead
	}
	return err
}

func addBranchState(ctx context.Context, w *workspace.Workspace, f *packet.Facts, status worktree.Status, fetched Fetched) error {
	tracking := upstreamOf(w).tracking
	branch, err := lastSeen(ctx, w, tracking)
	if err != nil {
		return err
	}
	f.Sync.BranchChecked = fetched.Branches && branch.Tracking != ""
	f.Sync.Branch = standing(status.Ahead > 0, status.Behind > 0)
	if status.Upstream == "" {
		f.Sync.Branch = packet.NoUpstream
	}
	switch {
	case f.Sync.BranchChecked && branch.Tip == "":
		f.Sync.Branch = packet.NoUpstream
		f.Sync.BranchGone = branch.Tracked != "" || strings.HasPrefix(lastContact(w).Pushed, tracking+" ")
	case branch.Tip != "" && branch.Tip != branch.Tracked:
		ahead, behind, err := compare(ctx, w, branch.Tip, status)
		if err != nil {
			return err
		}
		// Of what an earlier run learnt, only "behind" stays true by itself.
		if f.Sync.BranchChecked || behind {
			f.Sync.Branch = standing(ahead, behind)
		}
	}
	if f.Sync.Branch == packet.Diverged {
		f.Rewritten, err = w.History().WasAt(ctx, w.Position.Branch, cmp.Or(branch.Tip, branch.Tracked))
	}
	return err
}

// compare guesses from the tracking ref if this clone lacks the remote's tip.
func compare(ctx context.Context, w *workspace.Workspace, tip string, status worktree.Status) (ahead, behind bool, err error) {
	hasTip, behindErr := w.History().Contains(ctx, w.Position.Head, tip)
	onlyHere, aheadErr := w.History().Count(ctx, tip, w.Position.Head)
	onlyThere, err := w.History().Count(ctx, w.Position.Head, tip)
	if isUnknown := !hasTip && onlyThere == 0; isUnknown {
		onlyHere = status.Ahead
	}
	return onlyHere > 0, !hasTip, cmp.Or(behindErr, aheadErr, err)
}

func standing(ahead, behind bool) string {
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

// lastSeen returns where a tracking ref is, and the remote's word on its branch. That word
// is void, and Tracking is empty, if the ref has moved since.
func lastSeen(ctx context.Context, w *workspace.Workspace, tracking string) (seen, error) {
	if tracking == "" {
		return seen{}, nil
	}
	tracked, err := w.Repo.Ref(ctx, tracking)
	for _, branch := range lastContact(w).Branches {
		if branch.Tracking == tracking && branch.Tracked == tracked {
			return branch, err
		}
	}
	return seen{Tracked: tracked}, err
}

// Tip returns the latest known commit of a ref. For a tracking ref, the remote may have
// named one that is newer.
func Tip(ctx context.Context, w *workspace.Workspace, ref string) (tip string, isNewer bool, err error) {
	branch, err := lastSeen(ctx, w, ref)
	return cmp.Or(branch.Tip, branch.Tracked), branch.Tip != "" && branch.Tip != branch.Tracked, err
}
