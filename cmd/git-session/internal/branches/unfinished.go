package branches

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// An UnfinishedBranch is a local branch with work that is nowhere else.
type UnfinishedBranch struct {
	Name string
	// Commits are those that no remote has, the newest first. With no remote, they are those that
	// the default branch lacks.
	Commits []task.Commit
	Stashes int
	// Command goes there.
	Command fix.Fix

	hasRemote bool
}

// String says what the branch holds.
func (b UnfinishedBranch) String() string {
	var parts []string
	if len(b.Commits) > 0 {
		noun := "unmerged commit"
		if b.hasRemote {
			noun = "unpushed commit"
		}
		parts = append(parts, fmt.Sprintf("%s, the last %q", text.Count(len(b.Commits), noun), text.Shorten(b.Commits[0].Subject, 60)))
	}
	if b.Stashes > 0 {
		parts = append(parts, fmt.Sprintf("%d %s", b.Stashes, text.Agree(b.Stashes, "stash", "stashes")))
	}
	return strings.Join(parts, "; ")
}

// Unfinished returns the other local branches that have unpushed commits or a stash, the latest first.
// It needs no records. Commits that the default branch holds as a squash do not count.
func Unfinished(ctx context.Context, w *workspace.Workspace) (unfinished []UnfinishedBranch, err error) {
	all, err := w.Tree.Branches(ctx, nil)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all, func(name string, b worktree.Branch) bool { return b.Tip == "" || name == w.Position.Branch })
	if len(all) == 0 {
		return nil, nil
	}
	commits, commitsErr := unpushedCommits(ctx, w, all)
	stashes, err := w.History().Stashes(ctx)
	if err := cmp.Or(commitsErr, err); err != nil {
		return nil, err
	}
	latest := make(map[string]time.Time)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		b := UnfinishedBranch{Name: name, Commits: commits[name], Command: fix.Git("switch", name), hasRemote: w.Remotes().Fetch != ""}
		b.Stashes = len(list.Where(stashes, func(s history.Stash) bool { return s.Branch == name }))
		if path := all[name].Worktree; path != "" {
			b.Command = fix.Run("cd", path)
		}
		if len(b.Commits) > 0 {
			b.Commits[0].Subject = w.Secrets().Mask(text.Clean(b.Commits[0].Subject))
			latest[name] = b.Commits[0].At
		}
		if len(b.Commits)+b.Stashes > 0 {
			unfinished = append(unfinished, b)
		}
	}
	slices.SortStableFunc(unfinished, func(a, b UnfinishedBranch) int { return latest[b.Name].Compare(latest[a.Name]) })
	return unfinished, nil
}

func unpushedCommits(ctx context.Context, w *workspace.Workspace, all map[string]worktree.Branch) (map[string][]task.Commit, error) {
	const maxCommits = 1000
	_, baseRef, err := w.Tree.DefaultBranch(ctx, w.Remotes().Fetch)
	if baseRef == "" || err != nil {
		return nil, err
	}
	base, _, err := remote.Tip(ctx, w, baseRef)
	if err != nil {
		return nil, err
	}
	revisions := []string{"^" + base}
	for _, b := range all {
		revisions = append(revisions, b.Tip)
	}
	graph, err := w.History().Outline(ctx, revisions, maxCommits, "--not", "--remotes", "--not")
	tips := list.Where(revisions[1:], graph.Has)
	if len(tips) == 0 || err != nil {
		return nil, err
	}
	merges, err := w.History().MergedInto(ctx, base, tips)
	commits := make(map[string][]task.Commit)
	for name, b := range all {
		if merges[b.Tip].Commit == "" {
			commits[name] = graph.From(b.Tip, nil)
		}
	}
	return commits, err
}
