package ops

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// TakeRequest says that this session is on an item. It is advice, and locks nothing.
type TakeRequest struct {
	Item    string `arg:"" optional:"" json:"item,omitempty" help:"The item's id, or a piece of its text. The default is the one that is Next, else the first that nobody else has."`
	Release bool   `json:"release,omitempty" help:"Give it back, whoever has it."`
}

func (*TakeRequest) readsCode() bool { return true }

func (r *TakeRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	view, err := load.UnderLock(ctx, w, tx)
	if err != nil {
		return err
	}
	take, err := r.find(view)
	if err != nil {
		return err
	}
	take.Kind = record.KindTake
	take.Supersedes = nil // its state stays as it is
	take.Item = &record.Item{Holder: view.Reader.Holder, Released: r.Release}

	item := cmp.Or(view.Item(take.Key), &task.Standing{Item: &task.Item{First: &take}, Open: true})
	switch {
	case r.Release && item.Taken == nil:
		tx.Notice("", "nobody has taken %q", take.Text)
		return nil
	case r.Release:
	case !item.Open:
		tx.Notice("git session reopen "+record.Short(take.Key), "%q is %s", take.Text, item.Recorded())
	case item.IsAnothers:
		tx.Notice("", "it was %s; now it is yours", view.TakenWords(item.Taken))
	case item.Taken != nil:
		tx.Skip(item.Taken)
		return nil
	}
	return tx.Add(take)
}

func (r *TakeRequest) find(view *task.View) (record.Record, error) {
	if r.Item != "" {
		return view.State.FindItem(r.Item)
	}
	if first := view.ToTake(); first != nil {
		return first.NextRecord(), nil
	}
	return record.Record{}, fault.Usage(fault.NotFound, "no open item is free").Hint("git session status")
}
