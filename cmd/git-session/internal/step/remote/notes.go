package remote

import (
	"cmp"
	"context"
	"errors"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/workspace"
)

const (
	notesStep        = "notes"
	otherNotesRemote = "the records are in this clone alone; to keep them elsewhere: git config session.remote OTHER"
)

// SyncNotes merges a remote's notes, and pushes the union.
func SyncNotes(ctx context.Context, w *workspace.Workspace, name string) (journal.Traffic, error) {
	if !w.Remotes().IsNamed(name) {
		return journal.Traffic{}, &journal.RemoteError{Remote: name, Reason: "session.remote names no remote of this clone"}
	}
	var traffic journal.Traffic
	var err error
	for _, remote := range forEachURL(w, name) {
		moved, syncErr := w.Journal.Sync(ctx, remote)
		traffic.Received += moved.Received
		traffic.Sent = max(traffic.Sent, moved.Sent)
		err = cmp.Or(err, syncErr)
	}
	if err == nil {
		updateContact(w, func(c *contact) {
			c.fetchedNow(w)
			if c.OnlyBranches == name {
				c.OnlyBranches = ""
			}
		})
	}
	return traffic, err
}

func sendNotes(ctx context.Context, w *workspace.Workspace, name string, tookBranch bool) report.Line {
	_, err := SyncNotes(ctx, w, name)
	if failure, ok := errors.AsType[*journal.RemoteError](err); ok && failure.Refused {
		if tookBranch {
			updateContact(w, func(c *contact) { c.OnlyBranches = name })
		}
		return report.Warn(notesStep, "%v", err).Hint(otherNotesRemote)
	} else if err != nil {
		return report.Warn(notesStep, "notes not pushed: %v", err).Hint("nothing is lost; later: git session sync")
	}
	return report.OK(notesStep, "notes pushed to %s", name)
}

// DropCarried deletes snapshots that have served from the remote.
func DropCarried(ctx context.Context, w *workspace.Workspace, commits ...string) {
	for _, commit := range commits {
		if err := w.Journal.DropCarried(ctx, ForPush(w, w.Remotes().Notes), commit); err != nil {
			w.Env.Warn("a carried snapshot that is no longer needed stays on the remote: " + err.Error())
		}
	}
}

// Explain gives a failure of the journal's network its exit status and hint.
func Explain(err error) error {
	failure, ok := errors.AsType[*journal.RemoteError](err)
	switch {
	case !ok:
		return workspace.ExplainWrite(err)
	case failure.Busy:
		return fault.Environment("unreachable", "%w", err).Hint("nothing is lost; once more: git session sync")
	case failure.Refused:
		return fault.Refused("notes-refused", "%w", err).Hint(otherNotesRemote)
	}
	return fault.Environment("unreachable", "%w", err).Hint("nothing is lost; when it can be reached: git session sync")
}
