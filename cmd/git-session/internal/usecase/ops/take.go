package ops

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// TakeRequest says that this session is on an item. It is advice, and locks nothing.
type TakeRequest struct {
	Item    string `arg:"" optional:"" json:"item,omitempty" help:"The item's id, or a piece of its text. The default is the first that nobody else has."`
	Release bool   `json:"release,omitempty" help:"Give it back, whoever has it."`
}

func (r *TakeRequest) apply(_ context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	judge := tx.State.Judge(task.Viewpoint{Reader: tx.Session.Reader(w.WorktreeID())})
	take, err := r.find(judge)
	if err != nil {
		return err
	}
	take.Kind = record.KindTake
	take.Supersedes = nil // its state stays as it is
	take.Item = &record.Item{Holder: judge.Reader.Holder, Released: r.Release}

	item := cmp.Or(tx.State.Item(take.Key), &task.Item{First: &take})
	switch {
	case r.Release && item.Taken == nil:
		tx.Notice("", "nobody has taken %q", take.Text)
		return nil
	case r.Release:
	case item.Recorded() != task.Todo:
		tx.Notice("git session reopen "+record.Short(take.Key), "%q is %s", take.Text, item.Recorded())
	case judge.IsAnothers(item):
		tx.Notice("", "it was %s; now it is yours", packet.TakenWords(item.Taken, tx.State.LastActive(item.Taken.Session), w.Env.Now()))
	case item.Taken != nil:
		tx.Skip(item.Taken)
		return nil
	}
	return tx.Add(take)
}

func (r *TakeRequest) find(judge *task.Judge) (record.Record, error) {
	if r.Item != "" {
		return judge.State.FindItem(r.Item)
	}
	if first := judge.FirstOpen(); first != nil {
		return first.NextRecord(), nil
	}
	return record.Record{}, fault.Usage(fault.NotFound, "no open item is free").Hint("git session status")
}
