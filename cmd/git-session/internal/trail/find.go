package trail

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/text"
)

// perRole is how many conversations a reader loads for each reason that one may matter.
const perRole = 4

// A picker gathers keys from the index, each once and the newest first.
type picker struct {
	keys []key
	// taken lists them by the reason why they were.
	taken map[string][]key
}

func (p *picker) take(k key, reason string, limit int) {
	if len(p.taken[reason]) == limit || slices.Contains(p.taken[reason], k) {
		return
	}
	if p.taken == nil {
		p.taken = make(map[string][]key)
	}
	p.taken[reason] = append(p.taken[reason], k)
	if !slices.Contains(p.keys, k) {
		p.keys = append(p.keys, k)
	}
}

// Near returns the few conversations that may matter to a reader, the newest first: the latest that were
// held, did work or were cut off at the reader's place, and the last editors of the files in play.
func (s Store) Near(ctx context.Context, r conversation.Reader) []*conversation.Conversation {
	var p picker
	own := keyOf(r.Own)
	for _, e := range s.index(ctx) {
		switch {
		case r.Own != "" && e.key == own:
			p.take(e.key, "own", 1)
		case e.role == opened:
		case e.role != edited && r.IsAt(conversation.Place{Worktree: e.worktree, Branch: e.name}):
			p.take(e.key, string(e.role), perRole)
		case e.role != edited || e.worktree != r.Worktree:
		case r.Uncommitted.Has(e.name):
			p.take(e.key, "uncommitted", perRole)
		case r.Committed.Has(e.name):
			p.take(e.key, "committed", 1)
		}
	}
	return s.load(p.keys)
}

// Recent returns the latest few conversations of each worktree, the newest first.
func (s Store) Recent(ctx context.Context, within time.Duration) []*conversation.Conversation {
	var p picker
	for _, e := range s.index(ctx) {
		if s.Now.Sub(time.Unix(e.at, 0)) > within {
			break
		}
		p.take(e.key, e.worktree, 2*perRole)
	}
	return s.load(p.keys)
}

// All returns every conversation, the newest first.
func (s Store) All(ctx context.Context) []*conversation.Conversation {
	s.Tidy(ctx)
	return s.where(ctx, func(entry) bool { return true })
}

// On returns every conversation that has been at a reader's place, the newest first.
func (s Store) On(ctx context.Context, r conversation.Reader) []*conversation.Conversation {
	return s.where(ctx, func(e entry) bool {
		return e.role != edited && r.IsAt(conversation.Place{Worktree: e.worktree, Branch: e.name})
	})
}

func (s Store) where(ctx context.Context, matches func(entry) bool) []*conversation.Conversation {
	seen := make(map[key]bool)
	var keys []key
	for _, e := range s.index(ctx) {
		if !seen[e.key] && matches(e) {
			seen[e.key] = true
			keys = append(keys, e.key)
		}
	}
	return s.load(keys)
}

// Holds reports whether some events have any of the texts, however it is spaced or cased.
func Holds(events []conversation.Event, texts []string) bool {
	var words []string
	for _, e := range events {
		words = append(append(words, e.Text), e.Files...)
		for _, step := range e.Steps {
			words = append(words, step.Text)
		}
	}
	all := text.Loose(strings.Join(words, "\n"))
	return slices.ContainsFunc(texts, func(wanted string) bool { return strings.Contains(all, text.Loose(wanted)) })
}
