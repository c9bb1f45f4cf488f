package worktree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/vault"
)

// findPlaces lists the local branches, the remote-tracking ones, the latest stashes and the
// snapshots, each with the newest first.
func (t *Tree) findPlaces(ctx context.Context) ([]task.Place, error) {
	const maxStashes = 10
	out, err := t.repo.Command("for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname) %(symref)",
		"refs/heads/", "refs/remotes/", "refs/stash").Text(ctx)
	var places []task.Place
	hasStash := false
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if name, ok := strings.CutPrefix(fields[1], "refs/heads/"); ok {
			places = append(places, task.Place{Kind: task.OnBranch, Name: name, ID: fields[0]})
		} else if name, ok := strings.CutPrefix(fields[1], "refs/remotes/"); ok && len(fields) == 2 {
			places = append(places, task.Place{Kind: task.OnRemote, Name: name, ID: fields[0]})
		}
		hasStash = hasStash || fields[1] == "refs/stash"
	}
	slices.SortStableFunc(places, func(a, b task.Place) int { return cmp.Compare(a.Kind, b.Kind) })
	if hasStash && err == nil {
		out, err = t.repo.Command("rev-list", "--walk-reflogs", "--max-count="+strconv.Itoa(maxStashes), "refs/stash", "--").Text(ctx)
		for i, id := range strings.Fields(out) {
			places = append(places, task.Place{Kind: task.InStash, Name: fmt.Sprintf("stash@{%d}", i), ID: id})
		}
	}
	for _, m := range t.Vault.Summaries() {
		places = append(places, task.Place{Kind: task.InSnapshot, Name: m.ID, ID: m.ID})
	}
	return places, err
}

// blobInSnapshot gives a file that the snapshot leaves alone as it is here.
func (t *Tree) blobInSnapshot(id, path, here string) string {
	m, err := t.Vault.Load(id)
	if err != nil { // it holds nothing
		return here
	}
	if i := slices.IndexFunc(m.Entries, func(e vault.Entry) bool { return e.Path == path }); i >= 0 {
		return m.Entries[i].Working.ID
	}
	return here
}

// ForgetPlaces has branches, stashes and snapshots looked for again.
func (t *Tree) ForgetPlaces() { t.places = nil }
