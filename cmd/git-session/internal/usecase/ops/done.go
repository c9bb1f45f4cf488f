package ops

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// DoneRequest marks an item done, and binds it to the change that finished it.
type DoneRequest struct {
	Item      string                 `arg:"" optional:"" json:"item,omitempty" help:"The item's id, or a piece of its text."`
	New       workspace.Text         `json:"new,omitempty" placeholder:"TEXT" help:"Add this item, already done."`
	File      workspace.Files        `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file or folder that it rests on. The default is the item's own, else what you changed since your previous done."`
	Commit    workspace.List[string] `json:"commit,omitempty" sep:"none" placeholder:"REV" help:"A commit that did the work, if you tick the item off late."`
	Manual    bool                   `json:"manual,omitempty" help:"It was checked by hand, so no passing check can confirm it again."`
	Rechecked bool                   `json:"rechecked,omitempty" help:"With no item: you have looked at every item that is to recheck, and all still hold."`
}

func (*DoneRequest) readsCode() bool { return true }

func (r *DoneRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	judge, err := load.Judge(ctx, w, tx.State, tx.Code)
	if err != nil {
		return err
	}
	if r.Rechecked && r.Item+string(r.New) == "" {
		return recheckAll(tx, judge)
	}
	done, err := r.find(tx.State)
	if err != nil {
		return err
	}
	b := newBinder(ctx, w, tx)
	isNew, err := r.bind(ctx, &done, b, judge)
	if err := cmp.Or(err, judge.Err()); err != nil || !isNew {
		return err
	}
	done.Kind = record.KindDone
	done.Dirty = list.First(tx.Code.Dirty(), record.MaxFiles)
	b.history.KeepLines(done.Dirty)
	if len(done.Files) >= record.MaxFiles {
		done.Files = done.Files[:record.MaxFiles]
		done.Item.Fingerprint = tx.Code.Fingerprint(nil, nil)
	}
	if *done.Item == (record.Item{}) {
		done.Item = nil
	}
	return tx.Add(done)
}

func recheckAll(tx *workspace.Tx, judge *task.Judge) error {
	items := list.Where(list.Map(tx.State.Items, judge.Item), func(s *task.Standing) bool { return s.Change == task.Edited })
	if len(items) == 0 || judge.Err() != nil {
		tx.Notice("", "no item is to recheck")
		return judge.Err()
	}
	return tx.Add(task.Confirmation(items, tx.Code))
}

func (r *DoneRequest) find(state *task.State) (record.Record, error) {
	if (r.Item == "") == (r.New == "") {
		return record.Record{}, fault.Usage("usage", "done takes either an item or --new").Hint(`git session done ITEM, or git session done --new "what was done"`)
	}
	if r.New == "" {
		return state.FindItem(r.Item)
	}
	key := record.ItemKey(state.Name, string(r.New))
	if item := state.Item(key); item != nil {
		return item.NextRecord(), nil
	}
	return record.Record{Key: key, Text: string(r.New)}, nil
}

// bind gives the record its files and sketch. It is not new if the item says as much already.
func (r *DoneRequest) bind(ctx context.Context, done *record.Record, b *binder, judge *task.Judge) (isNew bool, err error) {
	item := cmp.Or(b.tx.State.Item(done.Key), &task.Item{First: done})
	standing := judge.Item(item)
	done.Item = &record.Item{Manual: r.Manual || item.IsManual()}
	given, err := b.expand(r.File.Strings(), true)
	switch {
	case err != nil:
		return false, err
	case len(r.Commit) > 0 && len(given) > 0:
		return false, fault.Usage("usage", "done takes --commit or --file, and not both").Hint("git session done ITEM --commit REV")
	case len(r.Commit) > 0:
		return true, b.bindToCommits(ctx, done, r.Commit)
	}
	sameFiles := len(given) == 0 || item.Done != nil && slices.Equal(given, record.Paths(item.Done.Files))
	switch {
	case standing.State == task.Done && sameFiles && item.IsManual() == done.Item.Manual:
		b.tx.Skip(item.Current())
		return false, nil
	case sameFiles && (standing.State == task.Done || standing.Change == task.Edited):
		done.Item.Rechecked = true
		done.Files = b.tx.Code.WithBlobs(slices.Concat(record.Paths(item.Done.Files), standing.Moved))
		done.Sketch = item.Done.Sketch
		return true, nil
	case standing.Change == task.Gone || standing.Change == task.Absent:
		return b.bindAgain(ctx, done, item, standing, given)
	}
	if len(given) == 0 {
		given, _ = b.expand(item.Paths, false) // which cannot fail
	}
	if len(given) > 0 {
		return true, b.bindToFiles(ctx, done, given)
	}
	return true, b.bindToOwnWork(ctx, done)
}
