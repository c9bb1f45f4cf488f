package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// Recorded is the result of a command that records.
type Recorded struct {
	Records []packet.Entry `json:"records"`
	// Unchanged are the records that already said what was asked for.
	Unchanged []packet.Entry `json:"unchanged,omitempty"`
	// Notices say what the user might not expect.
	Notices []Notice `json:"notices,omitempty"`
}

// A Notice is a remark on a result, and what to type about it.
type Notice struct {
	Text string `json:"text"`
	Fix  string `json:"fix,omitempty"`
}

// A draft is a write in progress. It holds the journal's lock, so the state that
// it sees is current.
type draft struct {
	*Session
	tx *journal.Tx
	// state is the task being written to, with what the draft has added.
	state  *task.State
	states map[string]*task.State
	// lessons is the memory of all tasks, once it has been asked for.
	lessons *task.State
	// code is the work tree, for the requests that ask for it.
	code    *worktree.Scan
	sitting sitting
	batch   string

	added, unchanged []*record.Record
	notices          []Notice
}

// write runs compose under the lock, and stores all that it adds or nothing.
func (s *Session) write(ctx context.Context, compose func(*draft) error) (*Recorded, error) {
	return s.writeSeeing(ctx, nil, compose)
}

// writeSeeing is write with only some of the task's records in the draft's state,
// or all if needs is nil.
func (s *Session) writeSeeing(ctx context.Context, needs func(record.Kind, string) bool, compose func(*draft) error) (*Recorded, error) {
	name, err := s.Task(ctx)
	if err != nil {
		return nil, err
	}
	var d *draft
	var opened bool
	err = s.journal.Update(ctx, func(tx *journal.Tx) error {
		d = &draft{Session: s, tx: tx, states: make(map[string]*task.State)}
		d.sitting, opened = s.openSitting("")
		if needs != nil {
			records, err := s.journal.ReadSome(ctx, journal.Task(name), needs)
			if d.states[name] = task.Fold(name, records); err != nil {
				return err
			}
		}
		if err := d.use(ctx, name); err != nil {
			return err
		}
		if err := d.followRename(); err != nil {
			return err
		}
		if err := compose(d); err != nil {
			return err
		}
		d.sitting.Task = name
		s.saveSitting(d.sitting)
		return nil
	})
	if err != nil {
		return nil, explainWrite(err)
	}
	if slices.ContainsFunc(d.added, isReport) || len(d.unchanged) > 0 {
		if marker, err := s.own.Create(ReportedFile, os.O_WRONLY); err == nil { // without it, a hook reminds once too often
			_, _ = marker.WriteString(d.sitting.ID + "\n")
			_ = marker.Close()
		}
	}
	if opened {
		s.rememberIdentity()
		if slices.ContainsFunc(d.added, func(r *record.Record) bool { return r.Kind.IsWork() }) {
			s.env.Hint("this opened a session with the packet unread; see where " + name + " stands with: git session start")
		}
	}
	return d.result(), nil
}

func (d *draft) result() *Recorded {
	now := d.env.Now()
	return &Recorded{Records: packet.WholeEntries(d.added, now), Unchanged: packet.WholeEntries(d.unchanged, now), Notices: d.notices}
}

// isReport tells a record of progress from one that merely happened.
func isReport(r *record.Record) bool {
	return r.Kind.IsWork() || r.Kind == record.KindHandoff || r.Kind == record.KindEnd || r.Kind == record.KindClose ||
		r.Kind == record.KindPause && !r.Pause.Automatic
}

func explainWrite(err error) error {
	switch _, explained := errors.AsType[*fault.Error](err); {
	case explained:
		return err
	case local.IsReadOnly(err):
		return fault.Environment("read-only", "nothing was recorded, since the git directory is read-only: %w", err).
			Hint("in an agent's sandbox, use the tools of the MCP server (git session mcp), which runs outside it; elsewhere, mend the permissions")
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG) || errors.Is(err, syscall.EDQUOT):
		return fault.Environment("disk-full", "nothing was recorded: %w", err).Hint("free some space, then repeat the command")
	case errors.Is(err, context.DeadlineExceeded):
		return fault.Environment("busy", "nothing was recorded, since another git-session holds the lock: %w", err).Hint("end that process, then repeat the command")
	}
	return fmt.Errorf("nothing was recorded: %w", err)
}

// use turns the draft to a task.
func (d *draft) use(ctx context.Context, name string) (err error) {
	if d.states[name] == nil {
		if d.states[name], err = d.stateOf(ctx, name); err != nil {
			return err
		}
	}
	d.state = d.states[name]
	return nil
}

// followRename binds a renamed branch to its task, so that other clones find it.
func (d *draft) followRename() error {
	if d.named.renamedFrom == "" {
		return nil
	}
	err := d.add(record.Record{Kind: record.KindBind, Key: d.named.renamedFrom, Text: d.position.Branch + ", renamed from " + d.named.renamedFrom})
	d.added, d.named.renamedFrom = nil, "" // it is not what the user asked for
	return err
}

// add fills in where and by whom a record is written, and queues it.
func (d *draft) add(r record.Record) error {
	r.Task, r.At, r.Author, r.Agent = d.state.Name, d.env.Now(), d.identity().String(), d.env.Agent
	r.Session, r.Commit = cmp.Or(r.Session, d.sitting.ID), cmp.Or(r.Commit, d.position.Head)
	r.Branch, r.Batch = d.position.Branch, d.batch
	if d.state.Closed != nil && r.Kind.IsWork() {
		d.notice("git session start "+text.Quote(r.Task), "%s is closed; naming it in start reopens it", r.Task)
	}
	if err := d.tx.Add(&r); err != nil {
		return fault.Usage("too-large", "%w", err).Hint("split it into smaller records")
	}
	d.state.Add(&r)
	if d.lessons != nil && isForMemory(&r) {
		d.lessons.Add(&r)
	}
	d.added = append(d.added, &r)
	return nil
}

// skip reports a write that would have left the state as it is.
func (d *draft) skip(existing *record.Record) error {
	d.unchanged = append(d.unchanged, existing)
	return nil
}

func (d *draft) notice(fix, format string, args ...any) {
	const maxNotices = 20
	if n := (Notice{fmt.Sprintf(format, args...), fix}); len(d.notices) < maxNotices && !slices.Contains(d.notices, n) {
		d.notices = append(d.notices, n)
	}
}

// writeOne stores a record that needs no look at the state.
func (s *Session) writeOne(ctx context.Context, r record.Record) (*Recorded, error) {
	return s.write(ctx, func(d *draft) error { return d.add(r) })
}
