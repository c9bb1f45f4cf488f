package vault

import (
	"time"

	"git-session/cmd/git-session/internal/local"
)

// summaryFile is a cache, which spares a reader the manifests that it does not want.
const summaryFile = "vault/summaries.json"

// A Summary is enough to choose a snapshot by.
type Summary struct {
	ID    string `json:"id"`
	Owner string `json:"owner"`
	Why   Why    `json:"why"`
}

type summaries struct {
	// Modified is the time of the manifests' folder. It tells of changes by an older release.
	Modified time.Time `json:"modified"`
	List     []Summary `json:"list"`
}

// Summaries returns the snapshots that may hold work which someone is looking for, the newest
// first: each task's latest save points, and all the other kinds. It needs no lock.
func (v *Vault) Summaries() []Summary {
	const savePointsPerTask = 5
	folder, err := v.dir.Stat(manifestDir)
	if err != nil {
		return nil
	}
	if cached, _ := local.Load[summaries](v.dir, summaryFile); cached.Modified.Equal(folder.ModTime()) {
		return cached.List
	}
	fresh := summaries{Modified: folder.ModTime()}
	savePoints := make(map[string]int)
	all, _ := v.List() // doctor reports one that cannot be read
	for _, m := range all {
		if m.Why == Saved {
			savePoints[m.Owner]++
		}
		if m.Why != Saved || savePoints[m.Owner] <= savePointsPerTask {
			fresh.List = append(fresh.List, Summary{m.ID, m.Owner, m.Why})
		}
	}
	_ = local.Save(v.dir, summaryFile, fresh) // only a cache
	return fresh.List
}

// Latest returns an owner's newest snapshot, or nil.
func (v *Vault) Latest(owner string) *Manifest {
	for _, s := range v.Summaries() {
		if s.Owner == owner {
			m, _ := v.Load(s.ID) // doctor reports one that cannot be read
			return m
		}
	}
	return nil
}
