package agent

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
)

// This file writes the conversation's log. A conversation that works in several clones, as in a project
// and its submodule, has a log in each. They all get what was said, and each only its own edits.

// links lists a worktree of each other clone in which the conversation has a log.
type links []string

// capture adds events to the log, as having happened here and now unless they name a place.
func (h *hook) capture(ctx context.Context, state *turn, events ...conversation.Event) error {
	if !h.settings.Trail {
		return nil
	}
	if !h.isWhole {
		gap := conversation.Event{Kind: conversation.Gap, Text: "what the client sent to the " + string(h.event) + " hook was too large"}
		if h.event == client.Prompt {
			gap.Lost = 1
		}
		events = append(events, gap)
		h.isWhole = true // once is enough
	}
	if len(events) == 0 {
		return nil
	}
	if h.event != client.Start && !h.trails().Has(h.Conversation) {
		h.arrive(ctx)
	}
	state.LoggedAt = h.env.Now()
	events = h.stamped(events, placeOf(h.Place, state.Branch))
	err := h.trails().Append(ctx, events...)
	for _, top := range store.State[links](h.file(linksFile)).Get(h.clone) {
		h.visit(ctx, gitdir.Find(top), func(other *site) error {
			return other.trails().Append(ctx, shared(events, placeOf(other.Place, ""))...)
		})
	}
	return err
}

func (h *hook) stamped(events []conversation.Event, at conversation.Place) []conversation.Event {
	return list.Map(events, func(e conversation.Event) conversation.Event {
		e.At = h.env.Now()
		e.ID = h.Conversation
		e.Agent = h.client.Name
		e.Place = cmp.Or(e.Place, at)
		if h.Process > 0 {
			e.Process = conversation.Process{ID: h.Process, Machine: h.trails().Machine}
		}
		return e
	})
}

// shared returns the events that another clone's log gets too, as they are to stand there.
func shared(events []conversation.Event, at conversation.Place) (kept []conversation.Event) {
	for _, e := range events {
		if e.Kind != conversation.Edit && e.Kind != conversation.Commit && e.Kind != conversation.Handoff {
			e.Place = at
			kept = append(kept, e)
		}
	}
	return kept
}

// visit acts in another clone, if conversations are kept there. Whatever fails, this clone's log goes on.
func (h *hook) visit(ctx context.Context, at gitdir.Place, act func(*site) error) {
	if at.Top == "" || at.CommonDir == h.CommonDir {
		return
	}
	visitor := h.env
	visitor.Dir = at.Top
	other, err := openSite(at, visitor)
	if err != nil {
		return
	}
	defer other.close()
	if isOurs, _ := other.loadSettings(ctx, false, h.isGlobal); isOurs && other.settings.Trail {
		_ = act(other)
	}
}

// arrive brings along what was said before the agent came into this clone.
func (h *hook) arrive(ctx context.Context) {
	for _, at := range append(list.Map(h.Dirs, gitdir.Find), h.Outer()) {
		if at.Top != "" && trail.HasIn(at.CommonDir, h.Conversation) {
			h.visit(ctx, at, func(from *site) error { return link(ctx, from, h.site) })
		}
	}
}

// link has two clones' logs go on side by side. The second begins with a copy of the first.
func link(ctx context.Context, from, to *site) error {
	id := from.visitor.Conversation
	if !to.trails().Has(id) {
		if err := to.trails().Append(ctx, shared(from.trails().Events(id), placeOf(to.Place, ""))...); err != nil {
			return err
		}
	}
	add := func(in *site, top string) error {
		return store.State[links](in.file(linksFile)).Update(ctx, in.clone, func(known *links) error {
			*known = record.Distinct(*known, []string{top})
			return nil
		})
	}
	return errors.Join(add(from, to.Top), add(to, from.Top))
}

// captureEdits files each edit under the worktree that holds it, and returns the events for this clone.
// One in a submodule is the project's too.
func (h *hook) captureEdits(ctx context.Context, state *turn, files []string) (events []conversation.Event) {
	byPlace := make(map[gitdir.Place][]string)
	var places []gitdir.Place
	for _, file := range list.First(files, maxEditsInCall) {
		at := gitdir.Find(filepath.Dir(file))
		if byPlace[at] == nil && at.Top != "" {
			places = append(places, at)
		}
		byPlace[at] = append(byPlace[at], file)
	}
	for _, at := range places {
		edit := conversation.Event{Kind: conversation.Edit, Files: at.FromTop(byPlace[at]), Place: placeOf(at, "")}
		if len(edit.Files) == 0 {
			continue
		}
		if at.Top != h.Top && at.CommonDir == h.CommonDir {
			events = append(events, edit)
			continue
		}
		if here := h.FromTop(byPlace[at]); len(here) > 0 {
			events = append(events, conversation.Event{Kind: conversation.Edit, Files: here, Place: placeOf(h.Place, state.Branch)})
		}
		if h.settings.Trail && h.isOpenToAgent(at) {
			h.visit(ctx, at, func(other *site) error {
				return errors.Join(link(ctx, h.site, other), other.trails().Append(ctx, h.stamped([]conversation.Event{edit}, edit.Place)...))
			})
		}
	}
	return events
}

// maxEditsInCall bounds the files of one tool call that are looked for. The stop hook finds the rest.
const maxEditsInCall = 200

// isOpenToAgent reports whether the user gave the agent a worktree to work in. Another, such as a
// repository of dotfiles that holds the client's own files, does not get the conversation.
func (h *hook) isOpenToAgent(at gitdir.Place) bool {
	isInside := len(h.FromTop([]string{at.Top})) > 0
	return isInside || slices.ContainsFunc(h.Dirs, func(dir string) bool { return gitdir.Find(dir) == at })
}
