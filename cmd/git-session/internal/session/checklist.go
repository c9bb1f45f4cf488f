package session

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// TodoRequest adds items.
type TodoRequest struct {
	Text     List[Text] `arg:"" json:"text" help:"One text for each item."`
	File     List[Path] `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file to open for these items."`
	Feedback bool       `json:"feedback,omitempty" help:"They are remarks to deal with before other items."`
}

func (r *TodoRequest) apply(_ context.Context, d *draft) error {
	for _, typed := range r.Text.strings() {
		todo := record.Record{Kind: record.KindTodo, Key: record.ItemKey(d.state.Name, typed), Text: typed}
		for _, path := range r.File.strings() {
			todo.Files = append(todo.Files, record.File{Path: path})
		}
		if r.Feedback {
			todo.Item = &record.Item{Feedback: true}
		}
		item := d.state.Item(todo.Key)
		if item != nil {
			if state := item.State(nil); state != task.Todo {
				d.notice("git session reopen "+record.Short(item.Key), "%q is on the checklist already, and %s", typed, state)
			}
			addsFile := slices.ContainsFunc(r.File.strings(), func(path string) bool { return !slices.Contains(item.Paths, path) })
			if !addsFile && (item.Feedback || !r.Feedback) {
				d.unchanged = append(d.unchanged, item.First)
				continue
			}
		}
		if err := d.add(todo); err != nil {
			return err
		}
	}
	return nil
}

// findItem resolves an item or an acceptance criterion, and returns the start of
// a record about it. A criterion becomes an item when it is first marked.
func findItem(state *task.State, wanted string) (record.Record, error) {
	if item := state.Item(record.ItemKey(state.Name, wanted)); item != nil {
		return about(item), nil
	}
	var candidates []candidate[record.Record]
	for _, item := range state.Items {
		candidates = append(candidates, candidate[record.Record]{append([]string{item.Key, item.First.ID}, item.Changes.IDs()...), item.First.Text, about(item)})
	}
	for _, criterion := range state.Brief().Acceptance {
		if key := record.ItemKey(state.Name, criterion); state.Item(key) == nil {
			candidates = append(candidates, candidate[record.Record]{[]string{key}, criterion, record.Record{Key: key, Text: criterion}})
		}
	}
	return resolve(wanted, candidates, "item", `git session status lists them; for work that is not listed: git session done --new "what was done"`)
}

func about(item *task.Item) record.Record {
	return record.Record{Key: item.Key, Text: item.First.Text, Supersedes: item.Changes.IDs()}
}

// mark gives an item a state that does not depend on the code.
func (d *draft) mark(wanted string, kind record.Kind, reason Text) error {
	change, err := findItem(d.state, wanted)
	if err != nil {
		return err
	}
	change.Kind, change.Reason = kind, string(reason)
	if item := d.state.Item(change.Key); item != nil && len(item.Changes) <= 1 {
		current := item.Current()
		if current.Kind == kind && current.Reason == change.Reason || kind == record.KindReopen && current.Kind == record.KindTodo {
			return d.skip(current)
		}
	}
	return d.add(change)
}

// BlockRequest marks an item blocked.
type BlockRequest struct {
	Item string `arg:"" json:"item" help:"The item's id, or a piece of its text."`
	Why  Text   `arg:"" json:"why" help:"What it waits for."`
}

func (r *BlockRequest) apply(_ context.Context, d *draft) error {
	return d.mark(r.Item, record.KindBlock, r.Why)
}

// SkipRequest marks an item as not to be done.
type SkipRequest struct {
	Item string `arg:"" json:"item" help:"The item's id, or a piece of its text."`
	Why  Text   `arg:"" json:"why" help:"Why it will not be done."`
}

func (r *SkipRequest) apply(_ context.Context, d *draft) error {
	return d.mark(r.Item, record.KindSkip, r.Why)
}

// ReopenRequest makes an item open again.
type ReopenRequest struct {
	Item string `arg:"" json:"item" help:"The item's id, or a piece of its text."`
}

func (r *ReopenRequest) apply(_ context.Context, d *draft) error {
	return d.mark(r.Item, record.KindReopen, "")
}
