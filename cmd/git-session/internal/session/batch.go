package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// BatchRequest records many ops at once.
type BatchRequest struct {
	File string `arg:"" optional:"" default:"-" help:"JSON Lines or a JSON array. The default is standard input."`
}

// Batch reads ops from a file, and records all of them or none.
func (s *Session) Batch(ctx context.Context, request BatchRequest) (*Recorded, error) {
	content, err := s.readInput(request.File, maxBatch)
	if err != nil {
		return nil, err
	}
	return s.RecordJSON(ctx, content)
}

// RecordJSON records the ops in JSON Lines or an array, in one notes commit.
// Sending the same ops again changes nothing.
func (s *Session) RecordJSON(ctx context.Context, content string) (*Recorded, error) {
	defer s.env.Doing("recording the batch")()
	steps, err := s.parseBatch(content)
	if err != nil {
		return nil, err
	}
	ops, parts := make([]Op, len(steps)), make([]string, len(steps))
	for i, step := range steps {
		ops[i], parts[i] = step.op, step.canonical
	}
	code, err := s.codeFor(ctx, ops...)
	if err != nil {
		return nil, err
	}
	digest := record.Digest(parts...)[:12]
	return s.write(ctx, func(d *draft) error {
		d.code, d.batch = code, digest
		return d.applyBatch(ctx, steps)
	})
}

func (d *draft) applyBatch(ctx context.Context, steps []batchStep) error {
	current := d.state.Name
	sentBefore := make(map[string]bool)
	for _, step := range steps {
		name := step.task
		if name == "" {
			name = current
		}
		if err := d.use(ctx, name); err != nil {
			return err
		}
		if _, known := sentBefore[name]; !known {
			sentBefore[name] = slices.ContainsFunc(d.state.Records, func(r *record.Record) bool { return r.Batch == d.batch })
		}
		if sentBefore[name] && !d.itemHasMoved(step.op) {
			continue
		}
		if err := step.op.apply(ctx, d); err != nil {
			return fmt.Errorf("%s: %w", step.place, err)
		}
	}
	if len(d.added) == 0 && len(d.unchanged) == 0 && len(steps) > 0 {
		d.notice("", "this batch was recorded before")
	}
	return nil
}

// itemHasMoved reports whether an op is about an item that is no longer as this
// batch left it. Only then does a repeated batch say something new.
func (d *draft) itemHasMoved(op Op) bool {
	about, ok := op.(itemOp)
	if !ok {
		return false
	}
	found, err := findItem(d.state, about.item())
	if item := d.state.Item(found.Key); err == nil && item != nil {
		writtenNow := len(d.added) > 0 && item.Current().Clock >= d.added[0].Clock
		return writtenNow || item.Current().Batch != d.batch || d.code != nil && item.State(d.code) == task.Stale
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
	return fault.Usage("invalid-batch", "%s", message).Hint("nothing was recorded; mend it and send the whole batch again (git session schema batch)")
}
