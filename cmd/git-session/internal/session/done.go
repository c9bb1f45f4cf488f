package session

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// DoneRequest marks an item done, and binds it to the contents of its files.
type DoneRequest struct {
	Item   string     `arg:"" optional:"" json:"item,omitempty" help:"The item's id, or a piece of its text."`
	New    Text       `json:"new,omitempty" placeholder:"TEXT" help:"Add this item, already done."`
	File   List[Path] `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file or folder that it rests on. The default is what changed since the previous done."`
	Manual bool       `json:"manual,omitempty" help:"It was checked by hand, so no passing check can confirm it again."`
}

func (*DoneRequest) readsCode() bool { return true }

func (r *DoneRequest) apply(ctx context.Context, d *draft) error {
	done, err := r.find(d.state)
	if err != nil {
		return err
	}
	item := d.state.Item(done.Key)
	if item != nil && item.State(d.code) == task.Done && len(r.File) == 0 && (item.IsManual() || !r.Manual) {
		return d.skip(item.Current())
	}
	files, err := r.files(ctx, d, item)
	if err != nil {
		return err
	}
	manual := r.Manual || item != nil && item.IsManual()
	if item != nil && item.State(d.code) == task.Done && item.IsManual() == manual && slices.Equal(item.Current().Files, files) {
		return d.skip(item.Current())
	}
	done.Dirty = limited(d.code.Dirty(), maxListedFiles)
	return d.add(bindToCode(done, files, record.Item{Manual: manual}, d.code))
}

func (r *DoneRequest) find(state *task.State) (record.Record, error) {
	if (r.Item == "") == (r.New == "") {
		return record.Record{}, fault.Usage("usage", "done takes either an item or --new").Hint(`git session done ITEM, or git session done --new "what was done"`)
	}
	if r.New == "" {
		return findItem(state, r.Item)
	}
	key := record.ItemKey(state.Name, string(r.New))
	if item := state.Item(key); item != nil {
		return about(item), nil
	}
	return record.Record{Key: key, Text: string(r.New)}, nil
}

func (r *DoneRequest) files(ctx context.Context, d *draft, item *task.Item) ([]record.File, error) {
	var files []record.File
	for _, path := range r.File.strings() {
		under := d.code.Under(path)
		if deleted := (record.File{Path: path}); len(under) == 0 && slices.Contains(d.code.Dirty(), deleted) {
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
	if item != nil && item.State(d.code) == task.Stale { // done again, for the same files
		return followed(item.Current().Files, d.code), nil
	}
	paths := d.changedSincePreviousDone(ctx)
	if len(paths) == 0 && item != nil {
		paths = item.Paths
	}
	return asNow(paths, d.code), nil
}

// changedSincePreviousDone lets items that are marked one after the other share
// their files. The first looks back to the start of the task.
func (d *draft) changedSincePreviousDone(ctx context.Context) []string {
	since := &record.Record{Commit: d.sitting.Head}
	if previous := d.state.LastDone(); previous != nil {
		since = previous
	} else if len(d.state.Records) > 0 {
		since = &record.Record{Commit: d.state.Records[0].Commit}
	}
	paths, known := d.changedSince(ctx, d.code, since.Commit, since.Dirty)
	if !known {
		paths = record.Paths(d.code.Dirty())
	}
	outputs := record.Paths(d.state.Outputs())
	if paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(outputs, path) }); len(paths) == 0 {
		return record.Paths(since.Files)
	}
	return paths
}

func asNow(paths []string, code task.Code) []record.File {
	files := make([]record.File, len(paths))
	for i, path := range paths {
		files[i] = record.File{Path: path, Blob: code.Blob(path)}
	}
	return files
}

// followed is asNow for an item's files, of which some may have been renamed.
func followed(files []record.File, code *worktree.Scan) []record.File {
	paths := record.Paths(files)
	for i, f := range files {
		if f.Blob != "" && code.Blob(f.Path) == "" {
			paths[i] = cmp.Or(code.PathOf(f.Blob), f.Path)
		}
	}
	return asNow(paths, code)
}

// bindToCode makes r a done record that holds while its files do.
func bindToCode(r record.Record, files []record.File, detail record.Item, code *worktree.Scan) record.Record {
	r.Kind, r.Files = record.KindDone, limited(files, maxListedFiles)
	if len(files) >= maxListedFiles {
		detail.Fingerprint = code.Fingerprint(nil, nil)
	}
	if detail != (record.Item{}) {
		r.Item = &detail
	}
	return r
}

// confirmStaleItems marks them done again after a pass, except those that were
// checked by hand.
func (d *draft) confirmStaleItems() error {
	for _, item := range d.state.Open(d.code) {
		if item.State(d.code) == task.Stale && !item.IsManual() {
			files := followed(item.Current().Files, d.code)
			if err := d.add(bindToCode(about(item), files, record.Item{Confirmed: true}, d.code)); err != nil {
				return err
			}
		}
	}
	return nil
}
