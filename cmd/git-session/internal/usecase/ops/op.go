// Package ops holds the commands that record: one op at a time, in a batch, from a
// brief or from an imported file.
//
// Each has one request struct. Its tags give the command line its flags, and batch, MCP
// and the schemas their fields, so those cannot disagree.
package ops

import (
	"context"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// An Op is the request of a Record command. Ops can be batched.
type Op interface {
	apply(context.Context, *workspace.Workspace, *workspace.Tx) error
}

// A codeReader is an op that may need the contents of the work tree.
type codeReader interface{ readsCode() bool }

// A lessonOp may record something that is to be tied to files.
type lessonOp interface{ isLesson() bool }

// An asker is an op that may have a question for the user. It is asked before the lock
// is taken, and never in a batch.
type asker interface {
	ask(context.Context, *workspace.Workspace) error
}

// A narrowOp depends on few of a task's records, and so costs the same however
// many there are.
type narrowOp interface {
	needs() workspace.Filter
}

// A Kind describes one Record command.
type Kind struct {
	Name, Help, Example string
	New                 func() Op
}

// Kinds lists the Record commands. One that is added here becomes a command, an op
// of batch and MCP, and a part of the batch schema.
var Kinds = []Kind{
	{"note", "Report progress, set the goal or Next, or warn of a trap", `note "Tag search works; the empty query is next"`, func() Op { return new(NoteRequest) }},
	{"todo", "Add items to the checklist", `todo "match tags" "ignore case"`, func() Op { return new(TodoRequest) }},
	{"take", "Say that you are on an item, so that others' Next skips it", `take "ignore case"`, func() Op { return new(TakeRequest) }},
	{"done", "Mark an item or an acceptance criterion done", `done "match tags"`, func() Op { return new(DoneRequest) }},
	{"block", "Mark an item blocked", `block "ignore case" "needs a collation"`, func() Op { return new(BlockRequest) }},
	{"skip", "Mark an item as not to be done", `skip "ignore case" "the index does it"`, func() Op { return new(SkipRequest) }},
	{"reopen", "Make an item open again", `reopen "match tags"`, func() Op { return new(ReopenRequest) }},
	{"decide", "Record a decision and its evidence", `decide "Search is a substring match" --by Support`, func() Op { return new(DecideRequest) }},
	{"ask", "Record an open question", `ask "Merge the filter into search?" --option yes --option no`, func() Op { return new(AskRequest) }},
	{"answer", "Answer an open question", `answer "Merge the filter" "No" --by Support`, func() Op { return new(AnswerRequest) }},
	{"tried", "Record a dead end", `tried "A regexp per query: too slow"`, func() Op { return new(TriedRequest) }},
	{"remember", "Record a lesson for all tasks", `remember "The tests need TZ=UTC"`, func() Op { return new(RememberRequest) }},
	{"drop", "Retract a record; it stays in the log", `drop "regexp per query"`, func() Op { return new(DropRequest) }},
}

// Record applies one op to the current task.
func Record(ctx context.Context, w *workspace.Workspace, op Op) (*report.Recorded, error) {
	if err := w.Accept(op); err != nil {
		return nil, err
	}
	if curious, ok := op.(asker); ok {
		if err := curious.ask(ctx, w); err != nil {
			return nil, err
		}
	}
	if setsGoal(op) {
		if err := w.LeaveClosedTask(ctx); err != nil {
			return nil, err
		}
	}
	code, err := codeFor(ctx, w, op)
	if err != nil {
		return nil, err
	}
	var needs workspace.Filter
	if narrow, ok := op.(narrowOp); ok {
		needs = narrow.needs()
	}
	return withReported(ctx, w, func() (*report.Recorded, error) {
		return w.WriteSeeing(ctx, needs, func(tx *workspace.Tx) error {
			tx.Code = code
			return op.apply(ctx, w, tx)
		})
	})
}

// setsGoal reports whether an op begins a new task, if the branch's is closed.
func setsGoal(op Op) bool {
	note, isNote := op.(*NoteRequest)
	return isNote && note.Goal
}

func readsCode(op Op) bool {
	reader, ok := op.(codeReader)
	return ok && reader.readsCode()
}

// codeFor scans the work tree if any of the ops needs it.
func codeFor(ctx context.Context, w *workspace.Workspace, ops ...Op) (*worktree.WorkTree, error) {
	for _, op := range ops {
		if readsCode(op) {
			return w.Scan(ctx)
		}
	}
	for _, op := range ops {
		if teacher, ok := op.(lessonOp); ok {
			if teacher.isLesson() {
				return w.ScanUnread(ctx)
			}
		}
	}
	return nil, nil
}
