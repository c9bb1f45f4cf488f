package branches

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// watchedFor is how long the user's commits are looked after.
const watchedFor = 30 * 24 * time.Hour

var undoingsCache = store.Cache[undoings]{Name: "undoings", Version: 1}

// undoings is what was last found, and from which tips.
type undoings struct {
	Tips  []string       `json:"tips"`
	Found []task.Undoing `json:"found"`
	// Harmless are the short ids of others' commits that were looked at, and undid nothing.
	Harmless []string `json:"harmless"`
}

// toldFile lists the undoing commits that the user has been shown, in any worktree.
const toldFile = store.State[told]("undoings-told.json")

type told struct {
	Shown []string `json:"shown"`
	// Noted were shown before a handoff.
	Noted []string `json:"noted"`
}

// Undoings returns the commits by which others have lately taken back the user's work, pulled or not,
// until a handoff has followed.
func Undoings(ctx context.Context, w *workspace.Workspace, state *task.State) ([]task.Undoing, error) {
	tips, err := remote.WatchedTips(ctx, w)
	if err != nil || w.Position.Head == "" {
		return nil, err
	}
	tips = list.Where(record.Distinct([]string{w.Position.Head}, tips), git.IsObjectID)
	known, _ := undoingsCache.Get(w.WorktreeDir, w.Identity().String())
	if !slices.Equal(known.Tips, tips) {
		since := w.Env.Now().Add(-watchedFor)
		if len(state.Records) > 0 && state.Records[0].At.Before(since) {
			since = state.Records[0].At
		}
		if known, err = findUndoings(ctx, w, tips, since, known.Harmless); err != nil {
			return nil, err
		}
		undoingsCache.Put(w.WorktreeDir, w.Identity().String(), known)
	}
	if len(known.Found) == 0 {
		return nil, nil
	}
	return unnoted(ctx, w, state, known.Found)
}

func findUndoings(ctx context.Context, w *workspace.Workspace, tips []string, since time.Time, harmless []string) (undoings, error) {
	const maxCommits = 500
	found := undoings{Tips: tips, Harmless: harmless}
	me := w.Identity()
	isOwn := func(c task.Commit) bool { return c.IsBy(me.Email) || c.Author == me.Name } // a forge may squash under another address
	isSuspect := func(c task.Commit) bool { return !isOwn(c) && !slices.Contains(harmless, record.Short(c.ID)) }
	window := "--since=" + since.Format(time.RFC3339)
	listed, err := w.History().Outline(ctx, tips, maxCommits, window)
	if err != nil || !slices.ContainsFunc(listed.Commits, isOwn) || !slices.ContainsFunc(listed.Commits, isSuspect) {
		return found, err
	}
	graph, err := w.History().GraphWithRenames(ctx, tips, maxCommits, window)
	if err != nil {
		return found, err
	}
	isFound := func(c task.Commit) bool {
		return slices.ContainsFunc(found.Found, func(u task.Undoing) bool { return u.By.ID == c.ID })
	}
	for _, tip := range tips {
		isInAnother := func(other string) bool {
			return other != tip && slices.ContainsFunc(graph.From(other, nil), func(c task.Commit) bool { return c.ID == tip })
		}
		if slices.ContainsFunc(tips, isInAnother) { // that one knows what has been put back
			continue
		}
		code := w.History().CodeAt(ctx, tip, graph.From(tip, nil))
		found.Found = append(found.Found, task.Undoings(code, isOwn, func(c task.Commit) bool { return isSuspect(c) && !isFound(c) })...)
		if err := code.Err(); err != nil {
			return found, err
		}
	}
	for _, c := range graph.Commits {
		if isSuspect(c) && !isFound(c) {
			found.Harmless = append(found.Harmless, record.Short(c.ID))
		}
	}
	found.Harmless = list.Last(found.Harmless, 2*maxCommits)
	return found, nil
}

// unnoted leaves out what was shown before a handoff here, or is from before one that the user made elsewhere.
func unnoted(ctx context.Context, w *workspace.Workspace, state *task.State, found []task.Undoing) (kept []task.Undoing, err error) {
	before := toldFile.Get(w.CloneDir)
	latest := state.Handoffs.Latest()
	isElsewhere := latest != nil && latest.IsBy(w.Identity().Email) && !w.Journal.IsLocal(latest)
	shown := before.Shown
	for _, u := range found {
		isNoted := slices.Contains(before.Noted, u.By.ID)
		if isElsewhere && !isNoted {
			if isNoted, err = w.History().Contains(ctx, state.HandoffCommit(), u.By.ID); err != nil {
				return nil, err
			}
		}
		if !isNoted {
			kept = append(kept, u)
			shown = record.Distinct(shown, []string{u.By.ID})
		}
	}
	if len(shown) > len(before.Shown) {
		_ = toldFile.Set(w.CloneDir, told{Shown: shown, Noted: before.Noted}) // else it is shown past the next handoff
	}
	return kept, nil
}

// NoteUndoings is for a handoff: what the user has been shown needs no more attention.
func NoteUndoings(w *workspace.Workspace) {
	if before := toldFile.Get(w.CloneDir); len(before.Shown) > 0 {
		_ = toldFile.Set(w.CloneDir, told{Noted: list.Last(record.Distinct(before.Noted, before.Shown), 200)}) // as above
	}
}
