package branches

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// FindMerges fills in the homes whose work has arrived in its target: the branch of the task's parent, the
// one that its own was cut from, or the default one. It goes by that branch as this clone has it, and as
// the remote does. A merge that was once found stays.
func FindMerges(ctx context.Context, w *workspace.Workspace, states []*task.State, homes []task.BranchInfo) error {
	base, err := w.DefaultBranch(ctx)
	if err != nil {
		return err
	}
	s := &mergeSearch{w: w, base: base, known: w.KnownMerges()}
	targets := []string{base}
	for i, state := range states {
		wanted := &sought{state: state, home: &homes[i]}
		if wanted.targets, err = s.targetsOf(ctx, wanted, states); err != nil {
			return err
		}
		s.all = append(s.all, wanted)
		targets = record.Distinct(targets, wanted.targets)
	}
	for _, target := range targets {
		if err := s.searchIn(ctx, target); err != nil {
			return err
		}
	}
	return s.settle(ctx)
}

// A mergeSearch looks for several tasks at once.
type mergeSearch struct {
	w     *workspace.Workspace
	base  string
	known map[string]record.Merge
	all   []*sought
}

// A sought is a task with the branches that it may have been merged into.
type sought struct {
	state   *task.State
	home    *task.BranchInfo
	targets []string
}

func (s *mergeSearch) targetsOf(ctx context.Context, t *sought, others []*task.State) (targets []string, err error) {
	if t.home.Branch == "" || t.home.Branch == s.base || len(t.state.Records) == 0 {
		return nil, nil
	}
	targets = []string{s.base, t.state.CutFrom()}
	if name := t.state.Parent; name != "" {
		parent := list.Find(others, func(other *task.State) bool { return other.Name == name })
		if parent == nil {
			if parent, err = s.w.StateOf(ctx, name); err != nil {
				return nil, err
			}
		}
		targets = append(targets, parent.HomeBranch())
	}
	return list.Where(targets, func(target string) bool { return target != "" && target != t.home.Branch }), nil
}

// tipsOf returns a branch's tip as the remote has it, and as this clone does. Either may be empty.
func (s *mergeSearch) tipsOf(ctx context.Context, branch string) (remoteTip, localTip string, err error) {
	if fetch := s.w.Remotes().Fetch; fetch != "" {
		if remoteTip, _, err = remote.Tip(ctx, s.w, "refs/remotes/"+fetch+"/"+branch); err != nil {
			return "", "", err
		}
	}
	localTip, err = s.w.Repo.Ref(ctx, "refs/heads/"+branch)
	return remoteTip, localTip, err
}

func (s *mergeSearch) searchIn(ctx context.Context, target string) error {
	isOpen := func(t *sought) bool { return t.home.MergedAs == "" && slices.Contains(t.targets, target) }
	if !slices.ContainsFunc(s.all, isOpen) {
		return nil
	}
	remoteTip, localTip, err := s.tipsOf(ctx, target)
	if err != nil {
		return err
	}
	for _, tip := range list.Where(slices.Compact([]string{remoteTip, localTip}), git.IsObjectID) {
		var asked []string
		// A target that is still where the task began cannot hold its work.
		mayHold := func(t *sought) bool { return target == s.base || tip != t.state.Records[0].Commit }
		open := list.Where(s.all, func(t *sought) bool { return isOpen(t) && mayHold(t) })
		for _, t := range open {
			asked = append(asked, t.home.Tip, t.state.On(t.home.Branch).Made)
		}
		merges, err := s.w.History().MergedInto(ctx, tip, asked)
		if err != nil {
			return err
		}
		named := sync.OnceValues(func() (map[string]string, error) { return handoffsIn(ctx, s.w, tip) })
		for _, t := range open {
			commit, err := s.arrivalOf(ctx, t, target, merges, named)
			if err == nil && commit != "" {
				t.home.MergedAs = commit
				t.home.Base = target
				t.home.BaseTip, err = newerOf(ctx, s.w, tip, localTip)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// arrivalOf returns the commit that brought a task's work into a target, or "".
func (s *mergeSearch) arrivalOf(ctx context.Context, t *sought, target string, merges map[string]history.Merge, named func() (map[string]string, error)) (string, error) {
	merge, isHere := merges[t.home.Tip]
	if merge.Commit != "" && s.hasOwnCommits(ctx, t, merges) {
		if t.isBackport(target, merge) {
			return "", nil
		}
		return merge.Commit, nil
	}
	latest := t.state.Handoffs.Latest()
	wasFastForwarded := merge.IsOnLine && t.state.On(t.home.Branch).Made != ""
	mayLackCommits := !isHere || wasFastForwarded || merge.HasMoved
	if latest == nil || !mayLackCommits {
		return "", nil
	}
	commits, err := named()
	commit := cmp.Or(commits[latest.ID[:handoff.IDLength]], commits[t.state.Name+" "+latest.Session])
	if commit == "" || mayLackCommits || err != nil {
		return commit, err
	}
	// The handoff speaks for no commit after it.
	if isCovered, err := s.w.History().Contains(ctx, t.state.HandoffCommit(), t.home.Tip); !isCovered || err != nil {
		return "", err
	}
	return commit, nil
}

// isBackport reports whether the target had the patch before the task began. Of two from one second, that
// is taken to be so only if the task was cut from another branch.
func (t *sought) isBackport(target string, merge history.Merge) bool {
	if merge.Began.IsZero() {
		return false
	}
	began := t.state.Records[0].At
	if merge.Began.Before(began) {
		began = merge.Began
	}
	isOfAnother := t.state.CutFrom() != "" && t.state.CutFrom() != target && t.state.Parent == ""
	if isOfAnother {
		return !merge.At.After(began)
	}
	return merge.At.Before(began)
}

// hasOwnCommits tells a merged branch from one that has had no commit yet, or none in this clone.
func (s *mergeSearch) hasOwnCommits(ctx context.Context, t *sought, merges map[string]history.Merge) bool {
	first := t.state.Records[0]
	merge := merges[t.home.Tip]
	hasMoved := t.home.Tip != first.Commit
	if !merge.IsOnLine {
		isOnAnother := t.state.Parent != "" || cmp.Or(t.state.CutFrom(), s.base) != s.base
		return hasMoved || !isOnAnother || s.w.History().MadeOn(ctx)[t.home.Tip] == t.home.Branch
	}
	hasArrived := merges[t.state.On(t.home.Branch).Made].Commit != ""
	// Nobody records on a branch, pulls only commits of their own into it, and then deletes it.
	wasWorkedOn := t.home.IsGuess && t.state.IsWorkedOnBy(merge.Author) && !merge.At.Before(first.At)
	if t.state.HasPartIn(t.home.Tip) || s.w.History().WasCommittedOn(t.home.Branch, t.home.Tip) {
		return true
	}
	if !hasMoved {
		return false
	}
	return hasArrived || wasWorkedOn || s.w.History().MadeOn(ctx)[t.home.Tip] == t.home.Branch
}

// settle falls back on the merges that are known, and keeps the new ones.
func (s *mergeSearch) settle(ctx context.Context) error {
	changed := make(map[string]record.Merge)
	for _, t := range s.all {
		home := t.home
		known := cmp.Or(s.known[t.state.Name], t.state.RecordedMerge())
		isAtSameTip := known.Tip == home.Tip || home.IsGuess
		stands := known.Commit != "" && len(t.targets) > 0 && isAtSameTip
		if stands && home.MergedAs == "" {
			remoteTip, localTip, err := s.tipsOf(ctx, known.Into)
			if err != nil {
				return err
			}
			home.MergedAs = known.Commit
			home.Base = known.Into
			if home.BaseTip, err = s.tipHolding(ctx, known.Commit, remoteTip, localTip); err != nil {
				return err
			}
		}
		found := record.Merge{Commit: home.MergedAs, Into: home.Base, Tip: home.Tip}
		if home.MergedAs == "" {
			found = record.Merge{}
		}
		if found != s.known[t.state.Name] && !home.IsFormer && t.state.Closed == nil {
			changed[t.state.Name] = found
		}
	}
	s.w.KeepMerges(ctx, changed)
	return nil
}

// tipHolding returns the newest of some tips that holds a commit, or else the commit.
func (s *mergeSearch) tipHolding(ctx context.Context, commit string, tips ...string) (newest string, err error) {
	newest = commit
	for _, tip := range tips {
		if newest, err = newerOf(ctx, s.w, newest, tip); err != nil {
			return "", err
		}
	}
	return newest, nil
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
		tips[i] = append(l.formerTips(state), l.find(ctx, state).Tip)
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
