package vault

import (
	"strconv"

	"git-session/cmd/git-session/internal/store"
)

// summaryCache spares a reader the manifests that it does not want. Its input is the time of their
// folder, which also tells of changes by an older release.
var summaryCache = store.Cache[[]Summary]{Name: "snapshots", Version: 1}

// A Summary is enough to choose a snapshot by.
type Summary struct {
	ID       string `json:"id"`
	Owner    string `json:"owner"`
	Worktree string `json:"worktree"`
	Why      Why    `json:"why"`
}

// Summaries returns the snapshots that may hold work which someone is looking for, the newest
// first: each task's latest save points in each worktree, and all the other kinds. It needs no lock.
func (v *Vault) Summaries() []Summary {
	const savePointsPerTask = 5
	folder, err := v.dir.Stat(manifestDir)
	if err != nil {
		return nil
	}
	modified := strconv.FormatInt(folder.ModTime().UnixNano(), 10)
	list, found := summaryCache.Get(v.dir, modified)
	if found && !v.changed {
		return list
	}
	list = nil
	savePoints := make(map[string]int)
	all, _ := v.List() // doctor reports one that cannot be read
	for _, m := range all {
		if m.Why == Saved {
			savePoints[m.Owner+m.Worktree]++
		}
		if m.Why != Saved || savePoints[m.Owner+m.Worktree] <= savePointsPerTask {
			list = append(list, Summary{m.ID, m.Owner, m.Worktree, m.Why})
		}
	}
	summaryCache.Put(v.dir, modified, list)
	return list
}

// Latest returns an owner's newest snapshot that is not of one of the other worktrees, or nil.
func (v *Vault) Latest(owner string, isOthers func(worktree string) bool) *Manifest {
	for _, s := range v.Summaries() {
		if s.Owner == owner && !isOthers(s.Worktree) {
			m, _ := v.Load(s.ID) // doctor reports one that cannot be read
			return m
		}
	}
	return nil
}
