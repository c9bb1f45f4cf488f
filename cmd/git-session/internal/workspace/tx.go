package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// A Tx is a write in progress. The journal's lock is held, so the state that it
// sees is current. It can neither scan the work tree nor reach the network.
type Tx struct {
	// State is the task being written to, with what the transaction has added.
	State *task.State
	// Code is the work tree, for the requests that ask for it.
	Code    *worktree.WorkTree
	Session Session
	// Batch is the digest of the batch that is being recorded, if any.
	Batch string
	Added []*record.Record

	stamp  stamp
	queue  *journal.Tx
	read   func(journal.IndexKey) ([]*record.Record, error)
	states map[string]*task.State
	// describe is called on the transaction's first record, and on that of a new task.
	describe func(*record.Record)
	// lessons is the memory of all tasks, once it has been asked for.
	lessons   *task.State
	unchanged []*record.Record
	notices   []report.Notice
}

// A stamp says where, when and by whom records are written.
type stamp struct {
	author, agent string
	position      task.Position
	now           func() time.Time
}

// Use turns the transaction to a task.
func (tx *Tx) Use(name string) error {
	if tx.states[name] == nil {
		records, err := tx.read(journal.Task(name))
		if err != nil {
			return err
		}
		tx.states[name] = task.Fold(name, records)
	}
	tx.State = tx.states[name]
	return nil
}

// Add stamps records, and queues them.
func (tx *Tx) Add(records ...record.Record) error {
	for _, r := range records {
		if err := tx.add(r); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) add(r record.Record) error {
	r.Task = tx.State.Name
	r.At = tx.stamp.now()
	r.Author = tx.stamp.author
	r.Agent = tx.stamp.agent
	r.Session = cmp.Or(r.Session, tx.Session.ID)
	r.Commit = cmp.Or(r.Commit, tx.stamp.position.Head)
	r.Branch = tx.stamp.position.Branch
	r.Batch = tx.Batch
	if len(tx.Added) == 0 || len(tx.State.Records) == 0 {
		tx.describe(&r)
	}
	if tx.State.Closed != nil && r.Kind.IsWork() {
		tx.Notice("git session start "+text.Quote(r.Task), "%s is closed; naming it in start reopens it", r.Task)
	}
	if err := tx.queue.Add(&r); err != nil {
		return fault.Usage("too-large", "%w", err).Hint("split it into smaller records")
	}
	tx.State.Add(&r)
	if tx.lessons != nil && isForMemory(&r) {
		tx.lessons.Add(&r)
	}
	tx.Added = append(tx.Added, &r)
	return nil
}

// Skip reports a write that would have left the state as it is.
func (tx *Tx) Skip(existing *record.Record) { tx.unchanged = append(tx.unchanged, existing) }

// Notice adds a remark to the result. Fix may be empty.
func (tx *Tx) Notice(fix, format string, args ...any) {
	const maxNotices = 20
	notice := report.Notice{Text: fmt.Sprintf(format, args...), Fix: fix}
	if len(tx.notices) < maxNotices && !slices.Contains(tx.notices, notice) {
		tx.notices = append(tx.notices, notice)
	}
}

// Memory folds the lessons of all tasks, with what the transaction has added.
func (tx *Tx) Memory() (*task.State, error) {
	if tx.lessons == nil {
		records, err := tx.read(journal.Memory)
		if err != nil {
			return nil, err
		}
		for _, r := range tx.Added {
			if isForMemory(r) {
				records = append(records, r)
			}
		}
		tx.lessons = task.Fold("", records)
	}
	return tx.lessons, nil
}

func isForMemory(r *record.Record) bool {
	return r.Kind == record.KindRemember || r.Kind == record.KindDrop
}

// Result describes what has been added so far.
func (tx *Tx) Result() *report.Recorded {
	now := tx.stamp.now()
	return &report.Recorded{
		Records:   entry.WholeList(tx.Added, now),
		Unchanged: entry.WholeList(tx.unchanged, now),
		Notices:   tx.notices,
	}
}
