package remote

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// State says how the notes and the branch stand to the remote.
func State(ctx context.Context, w *workspace.Workspace, status worktree.Status, fetched Fetched) (review.Sync, error) {
	state, err := branchState(ctx, w, status, fetched)
	if err != nil {
		return state, err
	}
	known := lastContact(w)
	state.LastFetch = known.FetchedAt
	if !known.FetchedAt.IsZero() {
		state.FetchedAt = known.FetchedAt.UTC().Format(time.RFC3339)
	}
	state.Private = w.Policy().IsPrivate()
	name := w.Remotes().Notes
	if name == "" {
		state.Notes = review.NoRemote
		return state, nil
	}
	state.MayHelp = fetched.Notes != review.Current && known.FetchedOn != w.Position.Head
	state.Notes = cmp.Or(fetched.Notes, review.Unchecked)
	ahead, err := w.Journal.IsAhead(ctx, ForPush(w, name))
	if ahead && fetched.Notes != review.Offline {
		state.Notes = review.Ahead
	}
	return state, err
}

func branchState(ctx context.Context, w *workspace.Workspace, status worktree.Status, fetched Fetched) (state review.Sync, err error) {
	tracking := upstreamOf(w).tracking
	branch, err := lastSeen(ctx, w, tracking)
	if err != nil {
		return state, err
	}
	state.BranchChecked = fetched.Branches && branch.Tracking != ""
	state.Branch = standing(status.Ahead > 0, status.Behind > 0)
	if status.Upstream == "" {
		state.Branch = review.NoUpstream
	}
	switch {
	case state.BranchChecked && branch.Tip == "":
		state.Branch = review.NoUpstream
		state.BranchGone = branch.Tracked != "" || strings.HasPrefix(lastContact(w).Pushed, tracking+" ")
	case branch.Tip != "" && branch.Tip != branch.Tracked:
		ahead, behind, err := compare(ctx, w, branch.Tip, status)
		if err != nil {
			return state, err
		}
		// Of what an earlier run learnt, only "behind" stays true by itself.
		if state.BranchChecked || behind {
			state.Branch = standing(ahead, behind)
		}
	}
	if state.Branch == review.Diverged {
		state.Rewritten, err = w.History().WasAt(ctx, w.Position.Branch, cmp.Or(branch.Tip, branch.Tracked))
	}
	return state, err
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
		return review.Diverged
	case ahead:
		return review.Ahead
	case behind:
		return review.Behind
	}
	return review.Current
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

// WatchedTips returns the latest known commits of the upstream and of the default branch, pulled or not.
func WatchedTips(ctx context.Context, w *workspace.Workspace) (tips []string, err error) {
	_, base, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	for _, ref := range record.Distinct([]string{upstreamOf(w).tracking, base}) {
		tip, _, tipErr := Tip(ctx, w, ref)
		tips = append(tips, tip)
		err = cmp.Or(err, tipErr)
	}
	return tips, err
}
