package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// BatchRequest records many ops at once.
type BatchRequest struct {
	File  string `arg:"" optional:"" default:"-" help:"JSON Lines or a JSON array. The default is standard input."`
	Again bool   `help:"Apply each op as its command would, even if this batch was recorded before."`
}

// Batch reads ops from a file, and records all of them or none.
func Batch(ctx context.Context, w *workspace.Workspace, request BatchRequest) (*report.Recorded, error) {
	content, err := w.ReadInput(request.File, workspace.MaxBatch)
	if err != nil {
		return nil, err
	}
	return RecordJSON(ctx, w, content, request.Again)
}

// RecordJSON records the ops in JSON Lines or an array, in one notes commit.
// Unless again is set, sending the same ops a second time changes nothing.
func RecordJSON(ctx context.Context, w *workspace.Workspace, content string, again bool) (*report.Recorded, error) {
	defer w.Env.Doing("recording the batch")()
	steps, err := parseBatch(w, content)
	if err != nil {
		return nil, err
	}
	ops := make([]Op, len(steps))
	parts := make([]string, len(steps))
	for i, step := range steps {
		ops[i] = step.op
		parts[i] = step.canonical
	}
	if slices.ContainsFunc(steps, func(s batchStep) bool { return s.task == "" && setsGoal(s.op) }) {
		if err := w.LeaveClosedTask(ctx); err != nil {
			return nil, err
		}
	}
	code, err := codeFor(ctx, w, ops...)
	if err != nil {
		return nil, err
	}
	digest := record.Digest(parts...)[:12]
	return withReported(ctx, w, func() (*report.Recorded, error) {
		return w.Write(ctx, func(tx *workspace.Tx) error {
			tx.Code = code
			tx.Batch = digest
			return applyBatch(ctx, w, tx, steps, again)
		})
	})
}

func applyBatch(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, steps []batchStep, again bool) error {
	current := tx.State.Name
	sentBefore := make(map[string]bool)
	skipped := 0
	for _, step := range steps {
		name := cmp.Or(step.task, current)
		if err := tx.Use(name); err != nil {
			return err
		}
		if _, known := sentBefore[name]; !known {
			sentBefore[name] = !again && slices.ContainsFunc(tx.State.Records, func(r *record.Record) bool { return r.Batch == tx.Batch })
		}
		if sentBefore[name] && !itemHasMoved(ctx, w, tx, step.op) {
			skipped++
			continue
		}
		if err := step.op.apply(ctx, w, tx); err != nil {
			return fmt.Errorf("%s: %w", step.place, err)
		}
	}
	if skipped > 0 {
		tx.Notice("", "this batch was recorded before, so %s skipped; batch --again applies them", text.Count(skipped, "op")+" "+text.Agree(skipped, "was", "were"))
	}
	return nil
}

// itemHasMoved reports whether an op is about an item that is no longer as this
// batch left it. Only then does a repeated batch say something new.
func itemHasMoved(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, op Op) bool {
	about, ok := op.(itemOp)
	if !ok {
		return false
	}
	found, err := tx.State.FindItem(about.item())
	if item := tx.State.Item(found.Key); err == nil && item != nil {
		writtenNow := len(tx.Added) > 0 && item.Current().Clock >= tx.Added[0].Clock
		if writtenNow || item.Current().Batch != tx.Batch {
			return true
		}
		judge, err := load.Judge(ctx, w, tx.State, tx.Code)
		return err == nil && readsCode(op) && judge.Item(item).State == task.Stale
	}
	return false
}

// An itemOp changes the state of one item.
type itemOp interface{ item() string }

func (r *DoneRequest) item() string   { return r.Item + string(r.New) }
func (r *BlockRequest) item() string  { return r.Item }
func (r *SkipRequest) item() string   { return r.Item }
func (r *ReopenRequest) item() string { return r.Item }

func invalidBatch(problems []string) error {
	message := strings.Join(problems, "\n")
	if len(problems) >= maxProblems {
		message += "\nthe rest was not checked"
	}
	return fault.Usage("invalid-batch", "%s", message).Hint("nothing was recorded; fix it and send the whole batch again (git session schema batch)")
}
