package resume

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// open opens the session, and records what naming the task changes.
func open(ctx context.Context, w *workspace.Workspace, request StartRequest) error {
	name, err := w.Task(ctx)
	if err != nil {
		return err
	}
	var parent *task.State
	if request.On != "" {
		if parent, err = findParent(ctx, w, name, request.On); err != nil {
			return err
		}
		if err := branchFrom(ctx, w, parent, name, request.Branch); err != nil {
			return err
		}
	}
	conversation := request.Conversation
	if request.Name != "" {
		conversation = w.Env.Conversation
	}
	session, isNew := w.OpenSession(conversation)
	session.Task = name
	w.SaveSession(session)
	if isNew {
		_ = w.GuardPrivacy(ctx) // init reports a failure
		w.RememberIdentity()
	}
	if request.Name == "" && parent == nil && !request.Yes && w.RenamedFrom() == "" {
		return nil
	}
	_, err = w.Write(ctx, func(tx *workspace.Tx) error {
		if request.Name != "" {
			if err := bind(ctx, w, tx); err != nil {
				return err
			}
		}
		return tx.Add(openingRecords(tx.State, request, parent)...)
	})
	if store.IsReadOnly(err) && parent == nil {
		w.Env.Warn("the git directory is read-only, so the task is not bound to this branch")
		return nil
	}
	return err
}

func openingRecords(state *task.State, request StartRequest, parent *task.State) (records []record.Record) {
	if request.Name != "" && state.Closed != nil {
		records = append(records, task.Reopened())
	}
	if parent != nil && state.Parent != parent.Name {
		records = append(records, record.Record{Kind: record.KindStack, Key: parent.Name, Text: "on top of " + parent.Name})
	}
	if request.Yes && state.Pause != nil {
		records = append(records, task.GoingOn())
	}
	return records
}

// bind ties the task to the branch, unless the user's own binding says so already, or
// nobody has one and the task has the branch's name.
func bind(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	branch := w.Position.Branch
	isReused, reuseErr := workspace.IsNameReused(ctx, w, tx.State.Name)
	binds, err := w.Journal.Read(ctx, journal.Branch(branch))
	err = cmp.Or(reuseErr, err)
	if err != nil || branch == "" || len(binds) == 0 && branch == tx.State.Name && !isReused {
		return err
	}
	email := strings.ToLower(w.Identity().Email)
	previous := cmp.Or(task.Bound(branch, email, binds), branch)
	own := slices.DeleteFunc(binds, func(r *record.Record) bool { return r.Email() != email })
	if task.Bound(branch, email, own) == tx.State.Name && !isReused {
		return nil
	}
	if home := tx.State.HomeBranch(); home != "" && home != branch && previous != tx.State.Name {
		w.Env.Hint(fmt.Sprintf("%s is now bound to %s, which was last worked on at %s; to undo that: git session start %s",
			branch, tx.State.Name, home, text.Quote(previous)))
	}
	return tx.Add(record.Record{Kind: record.KindBind, Text: branch})
}

// rememberView keeps what a conversation is being shown. A task with no records is not
// kept, since the user may be about to name one.
func rememberView(w *workspace.Workspace, state *task.State) {
	session := w.LoadSession()
	isItsShell := w.Env.Agent != "" && w.Env.Conversation == "" // not every client tells its shell the id
	if session.Conversation == "" || !session.IsOf(w.Env) && !isItsShell {
		return
	}
	session.View = workspace.View{Branch: w.Position.Branch}
	if len(state.Records) > 0 {
		session.View.Task = state.Name
	}
	if latest := state.Handoffs.Latest(); latest != nil {
		session.View.Handoff = latest.Clock
	}
	w.SaveSession(session)
}
