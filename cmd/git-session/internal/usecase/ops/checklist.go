package ops

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// TodoRequest adds items.
type TodoRequest struct {
	Text     workspace.Texts `arg:"" optional:"" json:"text" help:"One text for each item. With none, they are listed."`
	File     workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file to open for these items."`
	Feedback bool            `json:"feedback,omitempty" help:"They are remarks to deal with before other items."`
}

// IsBare reports whether the request says nothing.
func (r *TodoRequest) IsBare() bool { return len(r.Text)+len(r.File) == 0 && !r.Feedback }

func (r *TodoRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	for _, typed := range r.Text.Strings() {
		todo := record.Record{Kind: record.KindTodo, Key: record.ItemKey(tx.State.Name, typed), Text: typed}
		for _, path := range r.File.Strings() {
			todo.Files = append(todo.Files, record.File{Path: path})
		}
		if r.Feedback {
			todo.Item = &record.Item{Feedback: true}
		}
		item := tx.State.Item(todo.Key)
		if item != nil {
			if state := item.Recorded(); state != task.Todo {
				tx.Notice("git session reopen "+record.Short(item.Key), "%q is on the checklist already, and %s", typed, state)
			}
			addsFile := slices.ContainsFunc(r.File.Strings(), func(path string) bool { return !slices.Contains(item.Paths, path) })
			if !addsFile && (item.Feedback || !r.Feedback) {
				tx.Skip(item.First)
				continue
			}
		}
		if err := tx.Add(todo); err != nil {
			return err
		}
	}
	return nil
}

// mark gives an item a state that does not depend on the code.
func mark(tx *workspace.Tx, wanted string, kind record.Kind, reason workspace.Text) error {
	change, err := tx.State.FindItem(wanted)
	if err != nil {
		return err
	}
	change.Kind = kind
	change.Reason = string(reason)
	if item := tx.State.Item(change.Key); item != nil && len(item.Changes) <= 1 {
		current := item.Current()
		if current.Kind == kind && current.Reason == change.Reason || kind == record.KindReopen && current.Kind == record.KindTodo {
			tx.Skip(current)
			return nil
		}
	}
	return tx.Add(change)
}

// BlockRequest marks an item blocked.
type BlockRequest struct {
	Item string         `arg:"" json:"item" help:"The item's id, or a piece of its text."`
	Why  workspace.Text `arg:"" json:"why" help:"What it waits for."`
}

func (r *BlockRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	return mark(tx, r.Item, record.KindBlock, r.Why)
}

// SkipRequest marks an item as not to be done.
type SkipRequest struct {
	Item string         `arg:"" json:"item" help:"The item's id, or a piece of its text."`
	Why  workspace.Text `arg:"" json:"why" help:"Why it will not be done."`
}

func (r *SkipRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	return mark(tx, r.Item, record.KindSkip, r.Why)
}

// ReopenRequest makes an item open again.
type ReopenRequest struct {
	Item string `arg:"" json:"item" help:"The item's id, or a piece of its text."`
}

func (r *ReopenRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	return mark(tx, r.Item, record.KindReopen, "")
}
