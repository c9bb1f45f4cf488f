package workspace

import (
	"context"
	"maps"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

// mergesFile holds, by task, the merges that were found in this clone. The task's next record takes its
// one to the other clones.
const mergesFile = store.State[map[string]record.Merge]("merged-tasks.json")

// KnownMerges returns them.
func (w *Workspace) KnownMerges() map[string]record.Merge { return mergesFile.Get(w.CloneDir) }

// KeepMerges adds to them, if it can. One with no commit is taken out.
func (w *Workspace) KeepMerges(ctx context.Context, found map[string]record.Merge) {
	if len(found) == 0 {
		return
	}
	_ = mergesFile.Update(ctx, w.CloneDir, func(known *map[string]record.Merge) error { // else they are found again
		all := make(map[string]record.Merge)
		maps.Copy(all, *known)
		maps.Copy(all, found)
		maps.DeleteFunc(all, func(_ string, merge record.Merge) bool { return merge.Commit == "" })
		*known = all
		return nil
	})
}

// describeBranch adds to a task's record what only this clone may know of its branch.
func (w *Workspace) describeBranch(ctx context.Context, r *record.Record, isFirst bool) {
	if isFirst && r.Branch != "" {
		from := w.History().CutFrom(ctx, r.Branch)
		for _, remote := range w.Remotes().All {
			from = strings.TrimPrefix(from, remote+"/")
		}
		if from != r.Branch && !git.IsObjectID(from) {
			r.CutFrom = from
		}
	}
	if merge, isMerged := w.KnownMerges()[r.Task]; isMerged {
		r.Merge = &merge
	}
}
