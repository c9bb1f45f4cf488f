package ops

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// maxCommits bounds the history in which a person's own work is looked for.
const maxCommits = 2000

// A binder finds the change that a record is about.
type binder struct {
	w       *workspace.Workspace
	tx      *workspace.Tx
	history *worktree.History
	email   string
	// commits are the user's own that were looked through, and began the blob that each edit's file had
	// when the work began.
	commits []task.Commit
	began   map[task.Edit]string
}

func newBinder(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) *binder {
	return &binder{w: w, tx: tx, history: w.HistoryOf(ctx, tx.Code), email: w.Identity().Email, began: make(map[task.Edit]string)}
}

func (b *binder) lastDone() *record.Record {
	return b.tx.State.LastDone(b.email, func(*record.Record) bool { return true })
}

// expand turns folders into their files. With mustExist, one that names nothing is an error.
func (b *binder) expand(typed []string, mustExist bool) (paths []string, err error) {
	for _, path := range typed {
		under := record.Paths(b.tx.Code.Under(path))
		if len(under) == 0 && b.tx.Code.IsDirty(path) { // it is being deleted
			under = []string{path}
		}
		if len(under) == 0 && mustExist {
			return nil, fault.Usage("bad-path", "%s is missing, or git ignores it", path).Hint("name a file that git status or git ls-files shows")
		}
		paths = append(paths, under...)
	}
	return record.Distinct(paths), nil
}

// bindToOwnWork binds to what the user changed since their last done, or else shares that one's.
func (b *binder) bindToOwnWork(ctx context.Context, done *record.Record) error {
	edits, err := b.recentEdits(ctx)
	last := b.lastDone()
	// Once history has moved on from committed work, that work is not this item's.
	if len(edits) == 0 && last != nil && (last.Commit == b.w.Position.Head || len(last.Dirty) > 0) {
		done.Files = last.Files
		done.Sketch = last.Sketch
		return err
	}
	b.bindToEdits(done, edits)
	return err
}

func (b *binder) bindToFiles(ctx context.Context, done *record.Record, paths []string) error {
	edits, err := b.editsOf(ctx, paths)
	b.bindToEdits(done, edits)
	return err
}

// bindAgain is for an item whose change is missing. Taking the change away is not its new
// work, and one that is only elsewhere needs no new word unless it was done anew here.
func (b *binder) bindAgain(ctx context.Context, done *record.Record, item *task.Item, standing *task.Standing, given []string) (isNew bool, err error) {
	edits, err := b.recentEdits(ctx)
	edits = slices.DeleteFunc(edits, func(e task.Edit) bool {
		now := record.File{Path: e.Path, Blob: e.New}
		isUndoing := item.Done.Sketch != nil && slices.Contains(item.Done.Sketch.Before, now) || e.New == "" && slices.Contains(standing.Differing, e.Path)
		return isUndoing || len(given) > 0 && !slices.Contains(given, e.Path)
	})
	if standing.Change == task.Absent && len(edits)+len(given) == 0 {
		b.tx.Skip(item.Current())
		b.tx.Notice("", "it is done already, and its change is only not here; to bind it to other files, give --file")
		return false, err
	}
	for _, f := range b.tx.Code.WithBlobs(given) {
		if !slices.ContainsFunc(edits, func(e task.Edit) bool { return e.Path == f.Path }) {
			edits = append(edits, task.Edit{Path: f.Path, Old: f.Blob, New: f.Blob})
		}
	}
	b.bindToEdits(done, edits)
	return true, err
}

func (b *binder) bindToEdits(done *record.Record, edits []task.Edit) {
	if len(edits) == 0 {
		return
	}
	for _, e := range edits {
		done.Files = append(done.Files, record.File{Path: e.Path, Blob: b.tx.Code.Blob(e.Path)})
	}
	done.Sketch = b.sketch(list.First(edits, record.MaxFiles))
	done.Sketch.Worktree = b.w.WorktreeID()
	done.Sketch.Parts = b.parts(edits)
}

// parts splits some edits by the commits that made them.
func (b *binder) parts(edits []task.Edit) []record.Part {
	const maxPatches = 100
	byPath := make(map[string]task.Edit)
	for _, e := range edits {
		if e.Old != e.New {
			byPath[e.Path] = e
		}
	}
	var patches []task.Patch
	for _, c := range list.First(b.commits, maxPatches) {
		if c.Edits = list.Where(c.Edits, func(e task.Edit) bool { return byPath[e.Path].Path != "" }); len(c.Edits) > 0 {
			patches = append(patches, task.PatchOf(c, b.history.Lines))
		}
	}
	return task.PartsOf(patches, func(path string) (before, now task.Lines, found bool) {
		e := byPath[path]
		old, isKnown := b.began[e]
		if !isKnown {
			old = e.Old
		}
		return b.history.Lines(record.File{Blob: old}), b.history.Lines(record.File{Path: path, Blob: b.tx.Code.Blob(path)}), true
	})
}

// bindToCommits binds to what the named commits did, whoever made them.
func (b *binder) bindToCommits(ctx context.Context, done *record.Record, revisions []string) error {
	var ids []string
	for _, revision := range revisions {
		id, err := b.w.Repo.Resolve(ctx, revision+"^{commit}")
		if err != nil || id == "" {
			return fault.Usage("bad-commit", "%q names no commit", text.Shorten(revision, 80)).Hint("git log --oneline")
		}
		isHere, err := b.w.History().Contains(ctx, b.w.Position.Head, id)
		if err != nil {
			return err
		}
		if !isHere {
			return fault.Usage("bad-commit", "%s is not in the history of HEAD", record.Short(id)).Hint("git log --oneline")
		}
		ids = append(ids, id)
	}
	graph, err := b.w.History().Graph(ctx, ids, len(ids), "--no-walk", "--root", "--diff-merges=first-parent")
	if err != nil {
		return err
	}
	b.commits = graph.Commits
	var edits []task.Edit
	places := make(map[string]int)
	for _, c := range b.commits {
		for _, e := range c.Edits {
			if place, isKnown := places[e.Path]; isKnown {
				edits[place].Old = e.Old
			} else {
				places[e.Path] = len(edits)
				edits = append(edits, e)
			}
		}
	}
	if len(edits) == 0 {
		return fault.Usage("bad-commit", "no file of the work was changed by %s", text.List(list.Map(ids, record.Short))).Hint("git log --stat")
	}
	b.bindToEdits(done, edits)
	return nil
}

func (b *binder) sketch(edits []task.Edit) *record.Sketch {
	var revisions []task.Revision
	for _, e := range edits {
		if e.Old != e.New {
			before := b.history.Lines(record.File{Blob: e.Old})
			after := b.history.Lines(record.File{Path: e.Path, Blob: e.New})
			revisions = append(revisions, task.Revision{Edit: e, Before: before, After: after})
		}
	}
	return task.NewSketch(revisions)
}

// editsOf returns the user's latest change to each file: since their last done, else the
// one that a done holds, else that of the whole task. A file with none is its own before.
func (b *binder) editsOf(ctx context.Context, paths []string) ([]task.Edit, error) {
	recent, err := b.recentEdits(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := b.editsOfTask(ctx)
	found := make(map[string]task.Edit)
	for _, e := range whole {
		found[e.Path] = e
	}
	for _, f := range b.tx.Code.WithBlobs(paths) {
		if e, ok := b.finishedEdit(f); ok {
			found[f.Path] = e
		}
	}
	for _, e := range recent {
		found[e.Path] = e
	}
	edits := make([]task.Edit, len(paths))
	for i, f := range b.tx.Code.WithBlobs(paths) {
		edits[i] = cmp.Or(found[f.Path], task.Edit{Path: f.Path, Old: f.Blob, New: f.Blob})
	}
	return edits, err
}

// finishedEdit returns the user's change to a file from the last done that altered it.
func (b *binder) finishedEdit(now record.File) (edit task.Edit, found bool) {
	isIt := func(f record.File) bool { return f.Path == now.Path }
	last := b.tx.State.LastDone(b.email, func(r *record.Record) bool { return r.Sketch != nil && slices.ContainsFunc(r.Sketch.Before, isIt) })
	if last == nil || !slices.Contains(last.Files, now) {
		return edit, false
	}
	before := last.Sketch.Before[slices.IndexFunc(last.Sketch.Before, isIt)]
	return task.Edit{Path: now.Path, Old: before.Blob, New: now.Blob}, true
}

// recentEdits returns the user's work since their last done, or the start of the task.
func (b *binder) recentEdits(ctx context.Context) ([]task.Edit, error) {
	if last := b.lastDone(); last != nil {
		return b.editsSince(ctx, last)
	}
	return b.editsOfTask(ctx)
}

// editsOfTask looks back to the task's first record. If it shows nothing, the work came
// before the recording, and began where the branch forked or was last pushed.
func (b *binder) editsOfTask(ctx context.Context) ([]task.Edit, error) {
	start := &record.Record{Commit: b.tx.Session.Head}
	if records := b.tx.State.Records; len(records) > 0 {
		start.Commit = records[0].Commit
	}
	if edits, err := b.editsSince(ctx, start); len(edits) > 0 || err != nil {
		return edits, err
	}
	fork, err := b.w.ForkPoint(ctx, b.tx.State)
	if upstream := b.tx.Code.Upstream; fork == "" && err == nil && upstream != "" && b.tx.Code.Ahead > 0 {
		fork, err = b.w.History().ForkPoint(ctx, b.w.Position.Head, []string{"refs/remotes/" + upstream})
	}
	if fork == "" || err != nil {
		return nil, err
	}
	return b.editsSince(ctx, &record.Record{Commit: fork})
}

func (b *binder) editsSince(ctx context.Context, since *record.Record) ([]task.Edit, error) {
	uncommitted := b.history.Uncommitted()
	changed, known, err := b.w.EditsSince(ctx, b.tx.Code, since.Commit, since.Dirty)
	if err != nil {
		return nil, err
	}
	if !known {
		changed = uncommitted.Edits
	}
	commits, err := b.w.History().Between(ctx, since.Commit, b.w.Position.Head, maxCommits)
	if err != nil {
		return nil, err
	}
	isOwn, err := b.w.OwnWork(ctx, b.tx.State, commits)
	commits = append([]task.Commit{uncommitted}, commits...)
	own := task.OwnEdits(changed, commits, isOwn, since)
	b.remember(own, changed, list.Where(commits, isOwn))
	outputs := record.Paths(b.tx.State.Outputs())
	return slices.DeleteFunc(own, func(e task.Edit) bool { return slices.Contains(outputs, e.Path) }), err
}

func (b *binder) remember(own, changed []task.Edit, commits []task.Commit) {
	old := make(map[string]string, len(changed))
	for _, e := range changed {
		old[e.Path] = e.Old
	}
	for _, e := range own {
		if _, isKnown := b.began[e]; !isKnown {
			b.began[e] = old[e.Path]
		}
	}
	for _, c := range commits {
		if !slices.ContainsFunc(b.commits, func(known task.Commit) bool { return known.ID == c.ID }) {
			b.commits = append(b.commits, c)
		}
	}
}
