package branches

import (
	"context"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// bindsOf returns the bind records of the tasks' branches, by branch.
func bindsOf(ctx context.Context, w *workspace.Workspace, states []*task.State) (map[string][]*record.Record, error) {
	keys := make([]journal.IndexKey, len(states))
	for i, state := range states {
		keys[i] = journal.Branch(state.HomeBranch())
	}
	records, err := w.Journal.ReadMany(ctx, keys...)
	binds := make(map[string][]*record.Record)
	for _, r := range records {
		binds[r.Branch] = append(binds[r.Branch], r)
	}
	return binds, err
}

// formerTips returns where a task's branch may have ended, if a later task has its name: at its
// last record, or where this worktree left it after that.
func (l *locator) formerTips(state *task.State) []string {
	const maxTips = 5
	branch := state.HomeBranch()
	successor := state.Successor(l.binds[branch])
	if successor == nil {
		return nil
	}
	recorded := state.On(branch)
	tips := []string{recorded.LastCommit}
	for _, left := range l.checkouts[branch] {
		if !left.At.Before(recorded.LastAt) && !left.At.After(successor.At) {
			tips = append(tips, left.Tip)
		}
	}
	return list.First(tips, maxTips)
}

// findFormerMerges replaces the home of each task that was merged before its branch's name went
// to a later one. What that branch holds now is not the task's.
func (l *locator) findFormerMerges(ctx context.Context, states []*task.State, homes []task.BranchInfo) error {
	var (
		places  []int
		owners  []*task.State
		formers []task.BranchInfo
	)
	for i, state := range states {
		for _, tip := range l.formerTips(state) {
			places = append(places, i)
			owners = append(owners, state)
			formers = append(formers, task.BranchInfo{Branch: homes[i].Branch, Remote: homes[i].Remote, Tip: tip, IsFormer: true})
		}
	}
	if len(formers) == 0 {
		return nil
	}
	err := FindMerges(ctx, l.w, owners, formers)
	for n, former := range formers {
		if home := &homes[places[n]]; former.MergedAs != "" && !home.IsFormer {
			*home = former
		}
	}
	return err
}
