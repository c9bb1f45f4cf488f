package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
)

// reuseCache keeps the answer for the branch that was last asked about. Every command asks, and
// the answer takes several processes.
var reuseCache = store.Cache[bool]{Name: "branch-reuse", Version: 1}

// giveWay returns the naming for new work on a branch whose earlier task is over.
func (n namer) giveWay(ctx context.Context, earlier string) (naming, error) {
	branch := n.w.Position.Branch
	binds, err := n.w.Journal.Read(ctx, journal.Branch(branch))
	if err != nil {
		return naming{}, err
	}
	if latest := task.Bound(branch, "", binds); latest != "" && latest != earlier { // a teammate has begun it
		if state, err := n.w.StateOf(ctx, latest); state.Closed == nil || err != nil {
			return naming{task: latest, follows: earlier}, err
		}
	}
	for number := 1; ; number++ {
		name := strings.TrimSuffix(fmt.Sprint(branch, "-", number), "-1")
		if isTaken, err := n.w.Journal.Has(ctx, journal.Task(name)); !isTaken || err != nil {
			return naming{task: name, follows: earlier}, err
		}
	}
}

// IsNameReused reports whether the branch was made anew after the task on an earlier branch
// of its name was merged or closed. It goes by the reflog.
func IsNameReused(ctx context.Context, w *Workspace, name string) (bool, error) {
	branch := w.Position.Branch
	made := w.History().BranchCreation(ctx, branch)
	if made.Commit == "" {
		return false, nil
	}
	binds, err := w.Journal.Read(ctx, journal.Branch(branch))
	if err != nil {
		return false, err
	}
	inputs := fmt.Sprintln(branch, made.Commit, made.At.Unix(), name, len(binds))
	if isReused, found := reuseCache.Get(w.WorktreeDir, inputs); found {
		return isReused, nil
	}
	isReused, err := namer{w}.wasOverAt(ctx, name, made)
	if err == nil {
		reuseCache.Put(w.WorktreeDir, inputs, isReused)
	}
	return isReused, err
}

func (n namer) wasOverAt(ctx context.Context, name string, made history.BranchCreation) (bool, error) {
	const recentVisits = 3
	branch := n.w.Position.Branch
	state, err := n.w.StateOf(ctx, name)
	if err != nil || state.HomeBranch() != branch {
		return false, err
	}
	// Work or a binding on the new branch shows that the task is that branch's.
	isOnNewBranch := func(r *record.Record) bool {
		isAtMaking := r.At.Equal(made.At) && r.Commit == made.Commit && (r.Kind == record.KindBind || r == state.Records[0])
		return r.Branch == branch && r.Kind != record.KindClose && (r.At.After(made.At) || isAtMaking)
	}
	if slices.ContainsFunc(state.Records, isOnNewBranch) {
		return false, nil
	}
	first := state.Records[0]
	if beganOnIt, err := n.w.History().Contains(ctx, first.Commit, made.Commit); beganOnIt && first.At.Equal(made.At) || err != nil {
		return false, err
	}
	if state.Closed != nil {
		return true, nil
	}
	recorded := state.On(branch)
	tips := []string{recorded.LastCommit}
	for _, left := range list.First(n.w.History().Checkouts(ctx)[branch], recentVisits) {
		tips = append(tips, left.Tip)
	}
	merges, err := n.w.History().MergedInto(ctx, made.Commit, tips)
	return slices.ContainsFunc(tips, func(tip string) bool {
		wasFastForwarded := recorded.Made != "" && tip == recorded.LastCommit && tip != first.Commit
		return merges[tip].Commit != "" && (!merges[tip].IsOnLine || wasFastForwarded)
	}), err
}

// LeaveClosedTask has the next write begin a new task, if the branch's is closed and the user
// did not name it. A new goal calls for that.
func (w *Workspace) LeaveClosedTask(ctx context.Context) error {
	if w.Env.Task != "" || w.Position.Branch == "" {
		return nil
	}
	state, err := w.State(ctx)
	if err != nil || state.Closed == nil {
		return err
	}
	named, err := namer{w}.giveWay(ctx, state.Name)
	w.named = &named
	return err
}

// hasLeftDefaultBranch reports whether the reader is on the default branch, and the task is a closed
// one that was only bound to it.
func (n namer) hasLeftDefaultBranch(ctx context.Context, name string) (bool, error) {
	branch := n.w.Position.Branch
	if name == branch {
		return false, nil
	}
	if base, err := n.w.DefaultBranch(ctx); base != branch || err != nil {
		return false, err
	}
	return n.isClosed(ctx, name)
}

func (n namer) isClosed(ctx context.Context, name string) (bool, error) {
	records, err := n.w.Journal.ReadSome(ctx, journal.Task(name), func(kind record.Kind, _ string) bool {
		return kind == record.KindClose || kind == record.KindResume || kind == record.KindDrop
	})
	return task.Fold(name, records).Closed != nil, err
}

// StayOnClosedTask keeps the task that was closed on the default branch as the current one, for a
// command that only winds it up.
func (w *Workspace) StayOnClosedTask(ctx context.Context) {
	if _, err := w.Task(ctx); err == nil && w.named.isAfterClose { // a failure comes again where it matters
		*w.named = naming{task: w.named.follows}
	}
}
