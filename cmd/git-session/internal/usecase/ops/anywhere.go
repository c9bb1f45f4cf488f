package ops

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// turnToHolder turns the transaction to the task that holds an id, after the current one was
// found not to. It reports whether there is one. A piece of text is not looked for elsewhere.
func turnToHolder(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, id string, notHere error) (bool, error) {
	if !fault.Is(notHere, fault.NotFound) || !task.MayBeID(id) {
		return false, nil
	}
	all, err := w.Journal.All(ctx)
	if err != nil {
		return false, err
	}
	id = strings.ToLower(id)
	holders := slices.DeleteFunc(all, func(r *record.Record) bool {
		return r.Task == tx.State.Name || !strings.HasPrefix(r.ID, id) && (!r.Kind.IsItem() || !strings.HasPrefix(r.Key, id))
	})
	found, err := task.FindRecord(id, holders, "")
	if fault.Is(err, fault.NotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	tx.Notice("", "%s is in the task %s", id, found.Task)
	return true, tx.Use(found.Task)
}
