package worktree

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// A Stash is an entry of git stash.
type Stash struct {
	Name, Message string
	At            time.Time
}

// StashesOn returns the latest stashes that were made on a branch, the newest first.
func (t *Tree) StashesOn(ctx context.Context, branch string) (stashes []Stash, err error) {
	if tip, err := t.repo.Ref(ctx, "refs/stash"); tip == "" || err != nil {
		return nil, err
	}
	out, err := t.repo.Command(logArgs("--walk-reflogs", commitFormat, "--max-count=50", "refs/stash", "--")...).Text(ctx)
	for i, c := range parseCommits(out) {
		place, message, _ := strings.Cut(c.Subject, ": ") // git does not translate these
		if place == "WIP on "+branch {
			message = ""
		} else if place != "On "+branch {
			continue
		}
		stashes = append(stashes, Stash{Name: fmt.Sprintf("stash@{%d}", i), Message: message, At: c.At})
	}
	return stashes, err
}

// CommittedHere returns the files of the commits that were made in this worktree since
// HEAD was at a commit. What a pull, a merge or a switch brought is not among them.
func (t *Tree) CommittedHere(ctx context.Context, since string) (paths []string, err error) {
	format := strings.Replace(commitFormat, "%s", "%gs", 1)
	out, err := t.repo.Command(logArgs("--walk-reflogs", format, "--raw", "--no-abbrev", "--root", "--max-count=50", "HEAD", "--")...).Text(ctx)
	for _, entry := range parseCommits(out) {
		if entry.ID == since {
			break
		}
		if action, _, _ := strings.Cut(entry.Subject, ":"); strings.HasPrefix(action, "commit") || action == "revert" {
			paths = append(paths, entry.Files()...)
		}
	}
	return paths, err
}
