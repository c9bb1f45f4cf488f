package ops

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// DropRequest retracts a record. It leaves the state and stays in the log.
type DropRequest struct {
	ID string `arg:"" json:"id" help:"The record's id, or a piece of its text."`
}

func (r *DropRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	err := r.drop(tx)
	if turned, findErr := turnToHolder(ctx, w, tx, r.ID, err); !turned || findErr != nil {
		return cmp.Or(findErr, err)
	}
	return r.drop(tx)
}

func (r *DropRequest) drop(tx *workspace.Tx) error {
	memory, err := tx.Memory()
	if err != nil {
		return err
	}
	var live, dropped []*record.Record
	others := slices.DeleteFunc(slices.Clone(memory.Records), func(m *record.Record) bool { return m.Task == tx.State.Name })
	for _, candidate := range slices.Concat(tx.State.Records, others) {
		switch {
		case candidate.Kind == record.KindDrop || candidate.Kind == record.KindTombstone:
		case tx.State.IsDropped(candidate.ID) || memory.IsDropped(candidate.ID):
			dropped = append(dropped, candidate)
		default:
			live = append(live, candidate)
		}
	}
	target, err := task.FindRecord(r.ID, live, "git session log lists them")
	if again, missing := task.FindRecord(r.ID, dropped, ""); fault.Is(err, fault.NotFound) && missing == nil {
		tx.Skip(again)
		return nil
	} else if err != nil {
		return err
	}
	if target.Kind.IsFact() {
		return fault.Usage("not-droppable", "a %s record says what happened, and cannot be retracted", target.Kind).
			Hint("run the command again; to remove a secret: git session redact %s", record.Short(target.ID))
	}
	targets := []*record.Record{target}
	if item := tx.State.Item(target.Key); item != nil && item.First == target { // its later records go with it
		targets = slices.DeleteFunc(live, func(other *record.Record) bool { return !other.Kind.IsItem() || other.Key != target.Key })
	}
	for _, t := range targets {
		if err := tx.Add(dropOf(t)); err != nil {
			return err
		}
	}
	return nil
}

func dropOf(r *record.Record) record.Record {
	return record.Record{Kind: record.KindDrop, Text: string(r.Kind) + " " + record.Short(r.ID), Body: record.Body{Target: r.ID}}
}
