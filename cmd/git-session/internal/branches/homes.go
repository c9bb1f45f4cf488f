// Package branches finds where the work of tasks is, whether it was merged, and which commits
// are whose. The number of git processes does not grow with the tasks.
package branches

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// States folds every task, the most recently changed first.
func States(ctx context.Context, w *workspace.Workspace) ([]*task.State, error) {
	byTask, err := w.Journal.ByTask(ctx)
	return fold(byTask), err
}

// Outlines is States with most notes left out.
func Outlines(ctx context.Context, w *workspace.Workspace) ([]*task.State, error) {
	byTask, err := w.Journal.Outlines(ctx)
	return fold(byTask), err
}

func fold(byTask [][]*record.Record) []*task.State {
	states := make([]*task.State, len(byTask))
	for i, records := range byTask {
		states[i] = task.Fold(records[0].Task, records)
	}
	slices.SortFunc(states, func(a, b *task.State) int { return record.Compare(b.Last(), a.Last()) })
	return states
}

// A locator finds the homes of some tasks.
type locator struct {
	w        *workspace.Workspace
	remotes  config.Remotes
	branches map[string]worktree.Branch
	words    map[string]remote.Word
	// checkouts are those from each branch, the latest first.
	checkouts map[string][]history.Checkout
	// binds are the records that bind a task to each branch.
	binds map[string][]*record.Record
	// newNames is the answer of renamed.
	newNames map[string]string
}

func newLocator(ctx context.Context, w *workspace.Workspace, states []*task.State) (*locator, error) {
	remotes := w.Remotes()
	branches, branchesErr := w.Tree.Branches(ctx, append([]string{remotes.Fetch}, remotes.All...))
	binds, err := bindsOf(ctx, w, states)
	return &locator{
		w:         w,
		remotes:   remotes,
		branches:  branches,
		words:     remote.Words(w, branches),
		checkouts: w.History().Checkouts(ctx),
		binds:     binds,
	}, cmp.Or(branchesErr, err)
}

// Homes returns where the work of each task is, in the same order.
func Homes(ctx context.Context, w *workspace.Workspace, states []*task.State) (homes []task.BranchInfo, err error) {
	l, err := newLocator(ctx, w, states)
	if err != nil {
		return nil, err
	}
	for _, state := range states {
		homes = append(homes, l.find(ctx, state))
	}
	if err := FindMerges(ctx, w, states, homes); err != nil {
		return nil, err
	}
	if err := l.findFormerMerges(ctx, states, homes); err != nil {
		return nil, err
	}
	for i, state := range states {
		if homes[i].Branch != "" {
			homes[i].State = l.facts(state, homes[i]).State()
			homes[i].SwitchCommand = l.switchCommand(homes[i])
		}
	}
	return homes, l.findHolders(ctx, homes)
}

// renamed returns the local branches by the names that they had before.
func (l *locator) renamed(ctx context.Context) map[string]string {
	if l.newNames == nil {
		l.newNames = make(map[string]string)
		for name, branch := range l.branches {
			if branch.Tip == "" {
				continue
			}
			for _, earlier := range l.w.History().EarlierNames(ctx, name) {
				l.newNames[earlier] = name
			}
		}
	}
	return l.newNames
}

// findHolders looks in the other branches for the work of those that are gone.
func (l *locator) findHolders(ctx context.Context, homes []task.BranchInfo) error {
	const maxCommits = 5000
	if !slices.ContainsFunc(homes, func(home task.BranchInfo) bool { return home.State == task.BranchGone }) {
		return nil
	}
	base, err := l.w.DefaultBranch(ctx)
	if err != nil {
		return err
	}
	revisions := []string{"^" + l.branches[base].Tip, "^" + l.branches[base].Tracked}
	for _, branch := range l.branches {
		revisions = append(revisions, cmp.Or(branch.Tip, branch.Tracked))
	}
	graph, err := l.w.History().Outline(ctx, revisions, maxCommits)
	for _, name := range slices.Sorted(maps.Keys(l.branches)) {
		for _, c := range graph.From(cmp.Or(l.branches[name].Tip, l.branches[name].Tracked), nil) {
			for i := range homes {
				if home := &homes[i]; home.State == task.BranchGone && home.Tip == c.ID && home.Branch != name {
					home.HeldBy = cmp.Or(home.HeldBy, name)
				}
			}
		}
	}
	return err
}

func (l *locator) find(ctx context.Context, state *task.State) task.BranchInfo {
	name := state.HomeBranch()
	if name != "" && name == l.w.RenamedFrom() {
		name = l.w.Position.Branch
	}
	if name != "" && l.branches[name].Tip == "" && name != l.w.Position.Branch {
		name = cmp.Or(l.renamed(ctx)[name], name)
	}
	branch := l.branches[cmp.Or(name, state.Name)]
	home := task.BranchInfo{Branch: name, Worktree: branch.Worktree, Remote: cmp.Or(branch.Remote, l.remotes.Fetch)}
	home.Tip = cmp.Or(branch.Tip, l.words[name].Tip, branch.Tracked)
	if name == l.w.Position.Branch {
		home.Tip = l.w.Position.Head
	}
	home.IsGuess = home.Tip == ""
	if left := l.checkouts[name]; home.Tip == "" && len(left) > 0 {
		home.Tip = left[0].Tip
	}
	home.Tip = cmp.Or(home.Tip, state.On(name).LastCommit)
	return home
}

func (l *locator) facts(state *task.State, home task.BranchInfo) task.BranchFacts {
	branch := l.branches[home.Branch]
	word, wasAsked := l.words[home.Branch]
	return task.BranchFacts{
		IsLocal:     branch.Tip != "" || home.Branch == l.w.Position.Branch,
		IsTracked:   branch.Tracked != "",
		IsMerged:    home.MergedAs != "",
		HasRemote:   len(l.remotes.All) > 0,
		WasPushed:   word.WasThere || state.On(home.Branch).HasPushed,
		RemoteHas:   word.Tip != "",
		RemoteLacks: wasAsked && word.Tip == "" && home.Remote == l.remotes.Fetch,
	}
}

func (l *locator) switchCommand(home task.BranchInfo) fix.Fix {
	branch := l.branches[home.Branch]
	fetch := fix.Git("fetch", home.Remote)
	toRemote := fix.Git("switch", home.Branch)
	if len(l.remotes.All) > 1 { // git does not guess among several
		toRemote = fix.Git("switch", "--track", home.Remote+"/"+home.Branch)
	}
	fetchesAll := slices.ContainsFunc(l.w.Repo.Settings.All("remote."+home.Remote+".fetch"), func(refspec string) bool { return strings.Contains(refspec, "refs/heads/*") })
	switch {
	case home.Branch == l.w.Position.Branch || home.IsFormer || strings.HasPrefix(home.Branch, "-"):
		return fix.Fix{}
	case home.Worktree != "":
		return fix.Run("cd", home.Worktree)
	case branch.IsInLostWorktree: // pruning that would cut it off, if it was only moved
		return fix.Git("switch", "--ignore-other-worktrees", home.Branch)
	case branch.Tip != "":
		return fix.Git("switch", home.Branch)
	case home.State != task.RemoteOnly:
		return fix.Fix{}
	case branch.Tracked == home.Tip:
		return toRemote
	case fetchesAll || branch.Tracked != "":
		return fetch.Then(toRemote)
	}
	return fix.Git("remote", "set-branches", "--add", home.Remote, home.Branch).Then(fetch).Then(toRemote)
}
