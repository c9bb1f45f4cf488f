package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// reusesFile keeps, for each branch, the making that was last judged and whether it was a
// reuse. Every command asks, and the answer takes several processes.
const reusesFile = "branch-reuses.json"

type reuse struct {
	Making   string `json:"making"`
	IsReused bool   `json:"reused"`
}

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
	made := w.History().Making(ctx, branch)
	if made.Commit == "" {
		return false, nil
	}
	binds, err := w.Journal.Read(ctx, journal.Branch(branch))
	making := fmt.Sprint(made.Commit, made.At.Unix(), name, len(binds))
	known, _ := local.Load[map[string]reuse](w.CloneDir, reusesFile)
	if known[branch].Making == making || err != nil {
		return known[branch].IsReused, err
	}
	isReused, err := namer{w}.wasOverAt(ctx, name, made)
	if err == nil {
		latest := map[string]reuse{branch: {making, isReused}}
		delete(known, branch)
		maps.Copy(latest, known)
		_ = local.Save(w.CloneDir, reusesFile, latest) // only a cache
	}
	return isReused, err
}

func (n namer) wasOverAt(ctx context.Context, name string, made history.Making) (bool, error) {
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
	for _, left := range record.Limited(n.w.History().Departures(ctx)[branch], recentVisits) {
		tips = append(tips, left.Tip)
	}
	merges, err := n.w.History().MergedInto(ctx, made.Commit, tips, generated(ctx, n.w, name))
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
