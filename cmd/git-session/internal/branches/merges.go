package branches

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// FindMerges fills in the homes whose branch, with commits of its own, is in the default one:
// as this clone has that, or as the remote does.
func FindMerges(ctx context.Context, w *workspace.Workspace, states []*task.State, homes []task.BranchInfo) error {
	base, ref, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	var tips []string
	for _, home := range homes {
		if home.Branch != "" && home.Branch != base {
			tips = append(tips, home.Tip)
		}
	}
	if base == "" || len(tips) == 0 || err != nil {
		return err
	}
	remoteTip, _, remoteErr := remote.Tip(ctx, w, ref)
	localTip, err := w.Repo.Ref(ctx, "refs/heads/"+base)
	if err := cmp.Or(remoteErr, err); err != nil {
		return err
	}
	for _, baseTip := range slices.Compact([]string{remoteTip, localTip}) {
		merges, err := w.History().MergedInto(ctx, baseTip, tips)
		if err != nil {
			return err
		}
		if made := madeOnLine(states, homes, merges); len(made) > 0 {
			arrived, err := w.History().MergedInto(ctx, baseTip, made)
			if err != nil {
				return err
			}
			maps.Copy(merges, arrived)
		}
		named := sync.OnceValues(func() (map[string]string, error) { return handoffsIn(ctx, w, baseTip) })
		for i, state := range states {
			home := &homes[i]
			merge, isHere := merges[home.Tip]
			mayLackCommits := !isHere || merge.IsOnLine && state.On(home.Branch).Made != ""
			switch latest := state.Handoffs.Latest(); {
			case home.MergedAs != "" || home.Branch == "" || home.Branch == base:
			case merge.Commit != "" && hasOwnCommits(w, state, *home, merges):
				home.MergedAs = merge.Commit
			case mayLackCommits && latest != nil && baseTip != "":
				commits, err := named()
				if err != nil {
					return err
				}
				home.MergedAs = cmp.Or(commits[latest.ID[:handoff.IDLength]], commits[state.Name+" "+latest.Session])
			}
			home.Base = base
			if home.MergedAs != "" && home.BaseTip == "" {
				if home.BaseTip, err = newerOf(ctx, w, baseTip, localTip); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// newerOf returns other if that holds the commit, and else the commit.
func newerOf(ctx context.Context, w *workspace.Workspace, commit, other string) (string, error) {
	isNewer, err := w.History().Contains(ctx, other, commit)
	if isNewer {
		return other, err
	}
	return commit, err
}

// IsMergedHere reports whether the default branch holds the one that a worktree is on.
func IsMergedHere(ctx context.Context, w *workspace.Workspace, state *task.State) (bool, error) {
	if len(state.Records) == 0 {
		return false, nil
	}
	homes := []task.BranchInfo{{Branch: w.Position.Branch, Tip: w.Position.Head}}
	err := FindMerges(ctx, w, []*task.State{state}, homes)
	return homes[0].MergedAs != "", err
}

// madeOnLine returns what end last committed for each branch whose tip is on the base's own line.
func madeOnLine(states []*task.State, homes []task.BranchInfo, merges map[string]history.Merge) (commits []string) {
	for i, home := range homes {
		if merges[home.Tip].IsOnLine {
			commits = append(commits, states[i].On(home.Branch).Made)
		}
	}
	return commits
}

// hasOwnCommits tells a merged branch from one that has had no commit yet, or none in this clone.
func hasOwnCommits(w *workspace.Workspace, state *task.State, home task.BranchInfo, merges map[string]history.Merge) bool {
	hasNotMoved := home.Tip == state.Records[0].Commit
	if merges[home.Tip].IsOnLine {
		hasArrived := merges[state.On(home.Branch).Made].Commit != ""
		return hasArrived && !hasNotMoved || w.History().WasCommittedOn(home.Branch, home.Tip)
	}
	return state.Parent == "" || !hasNotMoved
}

// handoffsIn returns the recent commits of a branch by the handoffs that they brought: by the
// id in the handoff file, and by the task and the session in their trailers.
func handoffsIn(ctx context.Context, w *workspace.Workspace, tip string) (map[string]string, error) {
	commits := make(map[string]string)
	if has, err := w.History().HasCommit(ctx, tip); !has || err != nil {
		return commits, err
	}
	messages, messagesErr := w.History().Mentioning(ctx, tip, handoff.IDKey)
	for _, message := range messages {
		for _, t := range handoff.ParseTrailers(message.Text) {
			commits[t.Task+" "+t.Session] = message.Commit
		}
	}
	files := strings.ReplaceAll(w.Settings().HandoffFile, config.TaskPlaceholder, "*")
	markers, err := w.History().AddedLines(ctx, tip, files, handoff.BeginMarker)
	for _, marker := range markers {
		commits[handoff.Parse(marker.Text).Block.ID] = marker.Commit
	}
	return commits, cmp.Or(messagesErr, err)
}

// MergesInto returns, by task, how each one's branch came into the history of a commit.
func MergesInto(ctx context.Context, w *workspace.Workspace, states []*task.State, commit string) (map[string]history.Merge, error) {
	base, err := w.DefaultBranch(ctx)
	states = slices.DeleteFunc(slices.Clone(states), func(s *task.State) bool { return s.HomeBranch() == base })
	if len(states) == 0 || err != nil {
		return nil, err
	}
	l, err := newLocator(ctx, w, states)
	if err != nil {
		return nil, err
	}
	tips := make([][]string, len(states))
	for i, state := range states {
		tips[i] = append(l.formerTips(state), l.find(state).Tip)
	}
	byTip, err := w.History().MergedInto(ctx, commit, slices.Concat(tips...))
	merges := make(map[string]history.Merge)
	for i, state := range states {
		for _, tip := range tips[i] {
			if !merges[state.Name].IsWhole && byTip[tip].Commit != "" {
				merges[state.Name] = byTip[tip]
			}
		}
	}
	return merges, err
}
