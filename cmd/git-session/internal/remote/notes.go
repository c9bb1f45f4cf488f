package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const (
	notesStep        = "notes"
	otherNotesRemote = "the records are in this clone alone; to keep them elsewhere: git config session.remote OTHER"
)

// OwnRemoteHint is the way for a private clone's notes to another machine.
const OwnRemoteHint = "to reach your other machines: git config session.remote REMOTE-OF-YOUR-OWN"

// RefuseAsPrivate answers a request to publish.
func RefuseAsPrivate(consequence string) error {
	return fault.Refused("private", "this clone is private, so %s", consequence).Hint(OwnRemoteHint)
}

// FirstPushWords says what goes where, if this clone has never pushed notes there.
func FirstPushWords(w *workspace.Workspace, name string) string {
	urls := config.PushURLs(w.Repo.Settings, name)
	if slices.Contains(lastContact(w).NotesWentTo, name) || len(urls) == 0 {
		return ""
	}
	words := fmt.Sprintf("This clone has not pushed notes before. The records of all its tasks, with your name and the end of "+
		"each failed check's output, go to %s of %s (%s), for anyone who can read that. Agents' trails stay here.",
		journal.Ref, name, w.Secrets().Mask(text.List(urls)))
	if !w.Policy().IsPrivate() {
		words += " To publish nothing: git session init --private"
	}
	return words
}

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
		updateContact(ctx, w, func(c *contact) {
			c.fetchedNow(w)
			c.NotesWentTo = record.Distinct(c.NotesWentTo, []string{name})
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
			updateContact(ctx, w, func(c *contact) { c.OnlyBranches = name })
		}
		return report.Warn(notesStep, "%v", err).Hint(otherNotesRemote)
	} else if err != nil {
		return report.Warn(notesStep, "notes not pushed: %v", err).Hint("nothing is lost; later: git session sync")
	}
	return report.OK(notesStep, "notes pushed to %s", name)
}

// DropCarried deletes snapshots that have served from the remote.
func DropCarried(ctx context.Context, w *workspace.Workspace, commits ...string) {
	if w.Remotes().Notes == "" {
		return
	}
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
