package ops

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// DoneRequest marks an item done, and binds it to the contents of its files.
type DoneRequest struct {
	Item   string          `arg:"" optional:"" json:"item,omitempty" help:"The item's id, or a piece of its text."`
	New    workspace.Text  `json:"new,omitempty" placeholder:"TEXT" help:"Add this item, already done."`
	File   workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file or folder that it rests on. The default is what changed since the previous done."`
	Manual bool            `json:"manual,omitempty" help:"It was checked by hand, so no passing check can confirm it again."`
}

func (*DoneRequest) readsCode() bool { return true }

func (r *DoneRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	done, err := r.find(tx.State)
	if err != nil {
		return err
	}
	item := tx.State.Item(done.Key)
	if item != nil && item.State(tx.Code) == task.Done && len(r.File) == 0 && (item.IsManual() || !r.Manual) {
		tx.Skip(item.Current())
		return nil
	}
	files, err := r.files(ctx, w, tx, item)
	if err != nil {
		return err
	}
	manual := r.Manual || item != nil && item.IsManual()
	if item != nil && item.State(tx.Code) == task.Done && item.IsManual() == manual && slices.Equal(item.Current().Files, files) {
		tx.Skip(item.Current())
		return nil
	}
	done.Dirty = record.Limited(tx.Code.Dirty(), record.MaxFiles)
	return tx.Add(task.Finished(done, files, record.Item{Manual: manual}, tx.Code))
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

func (r *DoneRequest) files(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, item *task.Item) ([]record.File, error) {
	var files []record.File
	for _, path := range r.File.Strings() {
		under := tx.Code.Under(path)
		if deleted := (record.File{Path: path}); len(under) == 0 && slices.Contains(tx.Code.Dirty(), deleted) {
			under = []record.File{deleted}
		}
		if len(under) == 0 {
			return nil, fault.Usage("bad-path", "%s is missing, or git ignores it", path).Hint("name a file that git status or git ls-files shows")
		}
		files = append(files, under...)
	}
	if len(files) > 0 {
		return files, nil
	}
	if item != nil && item.State(tx.Code) == task.Stale { // done again, for the same files
		return tx.Code.Followed(item.Current().Files), nil
	}
	paths, err := changedSincePreviousDone(ctx, w, tx)
	if len(paths) == 0 && item != nil {
		paths = item.Paths
	}
	return tx.Code.Files(paths), err
}

// changedSincePreviousDone lets items that are marked one after the other share
// their files. The first looks back to the start of the task.
func changedSincePreviousDone(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) ([]string, error) {
	since := &record.Record{Commit: tx.Session.Head}
	if previous := tx.State.LastDone(); previous != nil {
		since = previous
	} else if len(tx.State.Records) > 0 {
		since = &record.Record{Commit: tx.State.Records[0].Commit}
	}
	paths, known, err := w.ChangedSince(ctx, tx.Code, since.Commit, since.Dirty)
	if !known {
		paths = record.Paths(tx.Code.Dirty())
	}
	outputs := record.Paths(tx.State.Outputs())
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(outputs, path) })
	if len(paths) == 0 {
		return record.Paths(since.Files), err
	}
	return paths, err
}
