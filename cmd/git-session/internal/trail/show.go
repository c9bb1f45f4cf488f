package trail

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// maxSilence is how long a turn may go without a hook before it counts as cut off.
const maxSilence = 2 * time.Hour

// IsLive reports whether the conversation may be in the middle of a turn.
func (t *Trail) IsLive(now time.Time) bool {
	return t.State == conversation.Live && now.Sub(t.At) < maxSilence
}

// Shown returns the trails of this worktree and branch that no handoff covers, the newest
// first. With session.trail off there are none, and any that are left are deleted.
func Shown(ctx context.Context, w *workspace.Workspace, state *task.State) []conversation.Trail {
	store := In(w)
	if !w.Settings().Trail {
		_ = store.Erase() // in a read-only git directory, they are at least not shown
		return nil
	}
	// A handoff made here has emptied the trail. These are the user's own from elsewhere.
	covering := slices.DeleteFunc(slices.Clone(state.Handoffs), func(h *record.Record) bool {
		return !store.Dir.Exists(folder) || !h.IsBy(w.Identity().Email) || w.Journal.IsLocal(h)
	})
	return store.On(branchNames(ctx, w), covering)
}

// branchNames returns the present branch's name, and its earlier ones that no branch has now.
func branchNames(ctx context.Context, w *workspace.Workspace) []string {
	names := []string{w.Position.Branch}
	if w.Position.Branch == "" || !w.WorktreeDir.Exists(folder) {
		return names
	}
	for _, name := range w.History().EarlierNames(ctx, w.Position.Branch) {
		if tip, err := w.Repo.Ref(ctx, "refs/heads/"+name); tip == "" && err == nil {
			names = append(names, name)
		}
	}
	return names
}

// On returns the trails of a branch, by any of its names, that are later than every one of some
// handoffs, the newest first.
func (s Store) On(names []string, handoffs []*record.Record) (shown []conversation.Trail) {
	const maxShown = 10
	for _, t := range s.All() {
		if !t.isOn(names) || t.IsEmpty() || slices.ContainsFunc(handoffs, func(h *record.Record) bool { return h.At.After(t.At) }) {
			continue
		}
		if t.State == conversation.Live && !t.IsLive(s.Now) {
			t.State = conversation.Failed
		}
		shown = append(shown, t.Trail)
	}
	return list.First(shown, maxShown)
}

// Cover empties this branch's trails, for a handoff or a close. Neither a person nor another
// conversation speaks for one that is in mid-turn.
func Cover(ctx context.Context, w *workspace.Workspace) {
	names := branchNames(ctx, w)
	_, err := In(w).Forget(ctx, func(t *Trail) bool {
		isAnothers := w.Env.Agent == "" || w.Env.Conversation != "" && t.Conversation != w.Env.Conversation
		t.IsCovered = t.isOn(names) && (!isAnothers || !t.IsLive(w.Env.Now()))
		return t.IsCovered
	})
	if err != nil {
		w.Env.Warn("the agents' trail could not be cleared: " + err.Error())
	}
}

// Redact empties the trails of every worktree that hold one of the texts, and counts them.
// Every trail holds the empty text.
func Redact(ctx context.Context, w *workspace.Workspace, texts []string) (total int, err error) {
	holdsOne := func(t *Trail) bool {
		words := text.Loose(strings.Join(t.words(), "\n"))
		return slices.ContainsFunc(texts, func(wanted string) bool { return strings.Contains(words, text.Loose(wanted)) })
	}
	for dir := range store.WorktreeDirs(w.Repo) {
		count, forgetErr := Store{dir, w.Env.Now()}.Forget(ctx, holdsOne)
		total += count
		err = errors.Join(err, forgetErr)
	}
	return total, err
}
