package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
)

// ReportedFile is rewritten whenever progress is recorded in the worktree. Its time
// lets a hook tell, without git, whether that came after an edit.
const ReportedFile = "reported"

// A Filter picks the records of a task that a write depends on.
type Filter func(kind record.Kind, text string) bool

// Write runs compose under the lock, and stores all that it adds or nothing.
func (w *Workspace) Write(ctx context.Context, compose func(*Tx) error) (*report.Recorded, error) {
	return w.WriteSeeing(ctx, nil, compose)
}

// WriteOne stores a record that needs no look at the state.
func (w *Workspace) WriteOne(ctx context.Context, r record.Record) (*report.Recorded, error) {
	return w.Write(ctx, func(tx *Tx) error { return tx.Add(r) })
}

// Update is Write for a use case of several steps: c takes over the state that the
// write leaves.
func (w *Workspace) Update(ctx context.Context, c *Current, compose func(*Tx) error) (*report.Recorded, error) {
	return w.Write(ctx, func(tx *Tx) error {
		tx.Code = c.Code
		c.State = tx.State
		return compose(tx)
	})
}

// WriteSeeing is Write with only some of the task's records in the state, or all if
// needs is nil.
func (w *Workspace) WriteSeeing(ctx context.Context, needs Filter, compose func(*Tx) error) (*report.Recorded, error) {
	name, err := w.Task(ctx)
	if err != nil {
		return nil, err
	}
	var tx *Tx
	var opened bool
	err = w.Journal.Update(ctx, func(queue *journal.Tx) (err error) {
		if tx, err = w.begin(ctx, queue, name, needs); err != nil {
			return err
		}
		tx.Session, opened = w.OpenSession("")
		tx.Session.Task = name
		if err := (namer{w}).bindAsFound(tx); err != nil {
			return err
		}
		if err := compose(tx); err != nil {
			return err
		}
		w.SaveSession(tx.Session)
		return nil
	})
	if err != nil {
		return nil, ExplainWrite(err)
	}
	if slices.ContainsFunc(tx.Added, (*record.Record).IsReport) || len(tx.unchanged) > 0 {
		markReported(w.WorktreeDir, tx.Session.ID)
	}
	if !w.Env.IsHook && len(tx.Added) > 0 {
		updateListing(w.Repo)
	}
	if opened {
		_ = w.GuardPrivacy(ctx) // the setting may be global, or older than the guard; init reports a failure
		w.RememberIdentity()
		if slices.ContainsFunc(tx.Added, func(r *record.Record) bool { return r.Kind.IsWork() }) {
			w.Env.Hint("you have not run start yet; see where " + name + " stands with: git session start")
		}
	}
	return tx.Result(), nil
}

func (w *Workspace) begin(ctx context.Context, queue *journal.Tx, name string, needs Filter) (*Tx, error) {
	tx := &Tx{
		stamp:  stamp{author: w.Identity().String(), agent: w.Env.Agent, position: w.Position, now: w.Env.Now},
		queue:  queue,
		read:   func(key journal.IndexKey) ([]*record.Record, error) { return w.Journal.Read(ctx, key) },
		states: make(map[string]*task.State),
		describe: func(r *record.Record) {
			if has, err := w.Journal.Has(ctx, journal.Task(r.Task)); err == nil {
				w.describeBranch(ctx, r, !has)
			}
		},
	}
	if needs != nil {
		records, err := w.Journal.ReadSome(ctx, journal.Task(name), needs)
		if err != nil {
			return nil, err
		}
		tx.states[name] = task.Fold(name, records)
	}
	return tx, tx.Use(name)
}

// bindAsFound ties the branch to the task that was found for it with no binding: under its
// earlier name, or in place of one that is over. Other clones then find the same.
func (n namer) bindAsFound(tx *Tx) error {
	named := n.w.named
	bind := record.Record{Kind: record.KindBind, Text: n.w.Position.Branch}
	switch {
	case named.renamedFrom != "":
		bind.Key = named.renamedFrom
		bind.Text += ", renamed from " + named.renamedFrom
	case named.follows != "":
		tx.Notice("", "%s is over, so this begins the task %s", named.follows, named.task)
		if tx.Session.IsOf(n.w.Env) {
			tx.Session.View.Task = named.task
		}
	default:
		return nil
	}
	*named = naming{task: named.task}
	err := tx.Add(bind)
	tx.Added = nil // it is not what the user asked for
	return err
}

// markReported may fail: without the file, a hook reminds once too often.
func markReported(dir *store.Dir, session string) {
	if marker, err := dir.Create(ReportedFile, os.O_WRONLY); err == nil {
		_, _ = marker.WriteString(session + "\n")
		_ = marker.Close()
	}
}

// ExplainWrite says why nothing could be stored, and what to do about it.
func ExplainWrite(err error) error {
	switch _, explained := errors.AsType[*fault.Error](err); {
	case explained:
		return err
	case store.IsReadOnly(err):
		return fault.Environment("read-only", "nothing was recorded, since the git directory is read-only: %w", err).
			Hint("in an agent's sandbox, use the tools of the MCP server (git session mcp), which runs outside it; elsewhere, mend the permissions")
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG) || errors.Is(err, syscall.EDQUOT):
		return fault.Environment("disk-full", "nothing was recorded: %w", err).Hint("free some space, then repeat the command")
	case errors.Is(err, context.DeadlineExceeded):
		return fault.Environment("busy", "nothing was recorded, since another git-session holds the lock: %w", err).Hint("end that process, then repeat the command")
	}
	return fmt.Errorf("nothing was recorded: %w", err)
}
