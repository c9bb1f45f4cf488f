// Package rewrite follows a handoff to the commit that replaced its own, after an
// amend, a rebase or a squash.
package rewrite

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// Successor returns the commit in HEAD that replaced the latest handoff's, if that is
// certain: by its trailer, by the id in the handoff file, or by the note that git
// copied to it.
func Successor(ctx context.Context, w *workspace.Workspace, state *task.State) (string, error) {
	const (
		clockSkew = 7 * 24 * time.Hour
		searched  = 20
	)
	latest := state.Handoffs.Latest()
	head := w.Position.Head
	messages, err := w.History().Mentioning(ctx, head, handoff.IDKey)
	if err != nil {
		return "", err
	}
	namesIt := func(t handoff.Trailers) bool { return t.Session == latest.Session && t.Task == state.Name }
	for _, message := range messages {
		if slices.ContainsFunc(handoff.ParseTrailers(message.Text), namesIt) {
			return message.Commit, nil
		}
	}
	marker := "id=" + latest.ID[:handoff.IDLength]
	commit, err := w.History().Introducing(ctx, head, w.Settings().HandoffPath(state.Name), marker, latest.At.Add(-clockSkew))
	if commit != "" || err != nil {
		return commit, err
	}
	recent, err := w.History().Recent(ctx, head, searched)
	for _, commit := range recent {
		if shown, err := w.Journal.Shown(ctx, commit.ID, latest.ID); shown != "" || err != nil {
			return commit.ID, err
		}
	}
	return "", err
}

// FollowOnce is Follow, unless that was done for this HEAD and no notes have arrived since.
func FollowOnce(ctx context.Context, w *workspace.Workspace, notesArrived bool) error {
	session := w.LoadSession()
	if session.Followed == w.Position.Head && !notesArrived {
		return nil
	}
	session.Followed = w.Position.Head
	w.SaveSession(session)
	return Follow(ctx, w)
}

// Follow puts each handoff that recent commits name on the commit that names it, so
// that "git log --notes=session" still shows it.
func Follow(ctx context.Context, w *workspace.Workspace) error {
	f := follower{w: w, states: make(map[string]*task.State), fingerprints: make(map[string]string)}
	if err := f.byTrailers(ctx); err != nil {
		return err
	}
	current, err := w.Task(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Compact([]string{current, w.TaskInHandoffFile("")}) {
		if err := f.bySuccessor(ctx, name); err != nil {
			return err
		}
	}
	return w.Journal.Show(ctx, f.copies)
}

// A follower collects the paragraphs that rewritten commits lack.
type follower struct {
	w            *workspace.Workspace
	states       map[string]*task.State
	fingerprints map[string]string // by commit
	copies       []journal.Copy
}

func (f *follower) stateOf(ctx context.Context, name string) (state *task.State, err error) {
	if f.states[name] == nil {
		f.states[name], err = f.w.StateOf(ctx, name)
	}
	return f.states[name], err
}

func (f *follower) byTrailers(ctx context.Context) error {
	messages, err := f.w.History().Mentioning(ctx, f.w.Position.Head, handoff.IDKey)
	for _, message := range messages {
		for _, trailers := range handoff.ParseTrailers(message.Text) {
			state, err := f.stateOf(ctx, trailers.Task)
			if err != nil {
				return err
			}
			if err := f.add(ctx, state.EndOfSession(trailers.Session, message.Commit), message.Commit); err != nil {
				return err
			}
		}
	}
	return err
}

func (f *follower) bySuccessor(ctx context.Context, name string) error {
	state, err := f.stateOf(ctx, name)
	if err != nil || state.End == nil {
		return err
	}
	if inHead, err := f.w.History().Contains(ctx, f.w.Position.Head, state.End.Commit); inHead || err != nil {
		return err
	}
	commit, err := Successor(ctx, f.w, state)
	if err != nil {
		return err
	}
	return f.add(ctx, state.End, commit)
}

// add puts an end on a commit that replaced its own, with a line that names that commit
// and says whether the verify was for its content.
func (f *follower) add(ctx context.Context, end *record.Record, commit string) error {
	if end == nil || commit == "" || end.Commit == commit {
		return nil
	}
	shown, err := f.w.Journal.Shown(ctx, commit, end.Target)
	if err != nil || strings.Contains(shown, record.Short(commit)) {
		return err
	}
	if f.fingerprints[commit] == "" {
		content, err := f.w.Tree.CommitContent(ctx, commit)
		if err != nil {
			return err
		}
		f.fingerprints[commit] = content.Fingerprint(nil, nil)
	}
	remark := "Since rewritten as " + record.Short(commit) + ": that verify was for other content."
	if f.fingerprints[commit] == cmp.Or(end.Content, end.End.Fingerprint) {
		remark = "Since rewritten as " + record.Short(commit) + ", with the same content."
	}
	f.copies = append(f.copies, journal.Copy{Record: end, Commit: commit, Remark: remark})
	return nil
}
