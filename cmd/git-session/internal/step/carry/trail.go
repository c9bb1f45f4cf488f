// Package carry takes a task's conversations to another clone. They travel in a commit of their own under
// a ref that is deleted once they have arrived, and never in the notes.
package carry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// A parcel is what that commit holds.
type parcel struct {
	Conversations [][]conversation.Event `json:"conversations"`
}

// Gather returns the task's latest conversations as they would be sent: with nothing of this machine.
func Gather(ctx context.Context, w *workspace.Workspace) (logs [][]conversation.Event) {
	const maxCarried = 5
	transcript.Open(ctx, w)
	store, conversations := trail.OnBranch(ctx, w, w.Position.Branch)
	reader := trail.ReaderAt(ctx, w, w.Position.Branch)
	// Those that did work go first, so that side questions do not take their room.
	slices.SortStableFunc(conversations, func(a, b *conversation.Candidate) int { return min(len(b.Files), 1) - min(len(a.Files), 1) })
	for _, c := range list.First(conversations, maxCarried) {
		var events []conversation.Event
		for _, e := range conversation.Prune(store.Events(c.ID)) {
			if len(e.Files) > 0 && !reader.IsAt(e.Place) && !slices.Contains(c.Files, e.Files[0]) {
				continue
			}
			e.Text = w.Secrets().Mask(e.Text)
			e.Place = conversation.Place{}
			e.Process = conversation.Process{}
			events = append(events, e)
		}
		logs = append(logs, events)
	}
	return logs
}

// Send pushes them, and returns the commit.
func Send(ctx context.Context, w *workspace.Workspace, to string, logs [][]conversation.Event) (string, error) {
	manifest, err := json.Marshal(parcel{Conversations: logs})
	if err != nil {
		return "", err
	}
	return w.Journal.Carry(ctx, remote.ForPush(w, to), manifest, nil)
}

func fetch(ctx context.Context, w *workspace.Workspace, end *record.Record) (p parcel, err error) {
	err = fault.Usage("no-remote", "this clone has no remote to fetch the carried conversations from").Hint("git remote add origin URL")
	for _, name := range w.Remotes().NotesSources(w.Repo.Settings) {
		var carried journal.CarriedSnapshot
		if carried, err = w.Journal.Carried(ctx, remote.ForFetch(w, name), end.End.Trail); err == nil {
			return p, json.Unmarshal(carried.Manifest, &p)
		}
	}
	return p, remote.Explain(err)
}

// Restore takes in the conversations that were carried for the task from another worktree. They then leave
// the remote.
func Restore(ctx context.Context, w *workspace.Workspace, state *task.State) (lines []report.Line) {
	for _, end := range state.CarriedTrails() {
		if end.End.Worktree == w.WorktreeID() {
			continue
		}
		count, err := restore(ctx, w, end)
		if err != nil {
			lines = append(lines, report.Skip("trail", "the carried conversations were not restored: %v", err))
			continue
		}
		Withdraw(ctx, w, []*record.Record{end})
		lines = append(lines, report.OK("trail", "restored %s from %s", text.Count(count, "conversation"), end.End.Machine))
	}
	return lines
}

func restore(ctx context.Context, w *workspace.Workspace, end *record.Record) (int, error) {
	logs, isOn := trail.Open(ctx, w)
	if !isOn {
		return 0, errors.New("session.trail is false")
	}
	p, err := fetch(ctx, w, end)
	if err != nil {
		return 0, err
	}
	for _, events := range p.Conversations {
		for i := range events {
			e := &events[i]
			e.ID = trail.SafeID(events[0].ID)
			e.Agent = text.Shorten(text.OneLine(text.Clean(e.Agent)), 40)
			e.Place = conversation.Place{Worktree: trail.WorktreeOf(w), Branch: w.Position.Branch}
			e.Process = conversation.Process{}
			e.Origin = conversation.Carried
			e.Files = list.Where(e.Files, store.IsWorkTreePath)
			if e.At.After(logs.Now) {
				e.At = logs.Now
			}
		}
		if err := logs.Merge(ctx, events); err != nil {
			return 0, err
		}
	}
	return len(p.Conversations), nil
}

// Withdraw deletes carried conversations from the remote, and records that.
func Withdraw(ctx context.Context, w *workspace.Workspace, ends []*record.Record) {
	for _, end := range ends {
		err := w.Journal.DropCarried(ctx, remote.ForPush(w, cmp.Or(w.Remotes().Notes, w.Remotes().Fetch)), end.End.Trail)
		if err == nil {
			_, err = w.Write(ctx, func(tx *workspace.Tx) error {
				gone := record.Record{Kind: record.KindRestore, Key: task.TrailKey, Text: "carried conversations left the remote", Body: record.Body{Target: end.ID}}
				return cmp.Or(tx.Use(end.Task), tx.Add(gone))
			})
		}
		if err != nil {
			w.Env.Warn("carried conversations stay on the remote: " + err.Error())
		}
	}
}

// Redact withdraws those of any task that hold one of the texts, or that cannot be read, and counts them.
func Redact(ctx context.Context, w *workspace.Workspace, texts []string) (int, error) {
	records, err := w.Journal.OfKinds(ctx, record.KindEnd, record.KindRestore)
	if err != nil {
		return 0, err
	}
	holding := list.Where(task.Fold("", records).CarriedTrails(), func(end *record.Record) bool {
		p, err := fetch(ctx, w, end)
		return err != nil || trail.Holds(slices.Concat(p.Conversations...), texts)
	})
	Withdraw(ctx, w, holding)
	return len(holding), nil
}
