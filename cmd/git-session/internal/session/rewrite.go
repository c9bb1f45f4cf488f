package session

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// successor returns the commit in HEAD that replaced the latest handoff's, if
// that is certain: by its trailer, by the id in the handoff file, or by the note
// that git copied to it.
func (s *Session) successor(ctx context.Context, state *task.State) string {
	latest, head := state.Handoffs.Latest(), s.position.Head
	messages, _ := s.commits().Mentioning(ctx, head, handoff.IDKey)
	for _, message := range messages {
		if slices.ContainsFunc(handoff.ParseTrailers(message.Text), func(t handoff.Trailers) bool { return t.Session == latest.Session && t.Task == state.Name }) {
			return message.Commit
		}
	}
	// A week allows for clocks that disagree.
	marker := "id=" + latest.ID[:handoff.IDLength]
	if commit := s.commits().Introducing(ctx, head, s.handoffPath(ctx, state.Name), marker, latest.At.Add(-7*24*time.Hour)); commit != "" {
		return commit
	}
	recent, _ := s.commits().Recent(ctx, head, 20)
	for _, commit := range recent {
		if s.journal.IsShown(ctx, commit.ID, latest.ID) {
			return commit.ID
		}
	}
	return ""
}

// followRewritesOnce is followRewrites, unless that was done for this HEAD and
// no notes have arrived since.
func (s *Session) followRewritesOnce(ctx context.Context, notesArrived bool) error {
	sitting := s.loadSitting()
	if sitting.Followed == s.position.Head && !notesArrived {
		return nil
	}
	sitting.Followed = s.position.Head
	s.saveSitting(sitting)
	return s.followRewrites(ctx)
}

// followRewrites puts each handoff that recent commits name on the commit that
// names it, so that "git log --notes=session" still shows it after a rebase or a
// squash.
func (s *Session) followRewrites(ctx context.Context) error {
	states := make(map[string]*task.State)
	stateOf := func(name string) *task.State {
		if states[name] == nil {
			states[name], _ = s.stateOf(ctx, name) // on an error it is empty
		}
		return states[name]
	}
	var copies []journal.Copy
	add := func(end *record.Record, commit string) {
		if end != nil && commit != "" && end.Commit != commit && !s.journal.IsShown(ctx, commit, end.Target) {
			copies = append(copies, journal.Copy{Record: end, Commit: commit})
		}
	}
	messages, _ := s.commits().Mentioning(ctx, s.position.Head, handoff.IDKey)
	for _, message := range messages {
		for _, trailers := range handoff.ParseTrailers(message.Text) {
			add(stateOf(trailers.Task).EndOfSession(trailers.Session, message.Commit), message.Commit)
		}
	}
	names := make([]string, 0, 2)
	if name, err := s.Task(ctx); err == nil {
		names = append(names, name)
	}
	for _, name := range slices.Compact(append(names, s.taskInHandoffFile(ctx, ""))) {
		if state := stateOf(name); state.End != nil && !s.commits().Contains(ctx, s.position.Head, state.End.Commit) {
			add(state.End, s.successor(ctx, state))
		}
	}
	return s.journal.Show(ctx, copies)
}
