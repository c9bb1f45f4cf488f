// Package redact removes a record from every clone.
package redact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// Request removes a record for good.
type Request struct {
	ID    string `arg:"" help:"The record's id, or a piece of its text or of an agent's trail."`
	Purge bool   `help:"Also cut it from the notes history, here and on the remote, and remove our local copies."`
}

// Redact writes tombstones for a record and for those that quote it.
func Redact(ctx context.Context, w *workspace.Workspace, request Request) (*report.Report, error) {
	result := report.New()
	gone, err := redacted(ctx, w, request.ID)
	if err != nil {
		return nil, err
	}
	if len(gone) == 0 {
		target, _, findErr := w.FindRecord(ctx, request.ID)
		if findErr != nil && !fault.Is(findErr, fault.NotFound) {
			return nil, findErr
		}
		trails, err := redactTrail(ctx, w, request.ID, target)
		if target == nil && trails != nil { // only a trail holds the text
			return result.Add(trails...), nil
		}
		if err := cmp.Or(findErr, err); err != nil {
			return nil, err
		}
		if gone, err = writeTombstones(ctx, w, target, result.Add(trails...)); err != nil {
			return nil, err
		}
	}
	result.Add(report.OK("redact", "%s removed from the notes, the views, the index and this clone's file", text.Count(len(gone), "record")))
	if request.Purge {
		result.Add(purge(ctx, w, gone)...)
	} else {
		result.Add(report.Skip("history", "it stays in the history of the notes; other clones remove it at their next sync after yours").
			Hint("git session redact --purge " + record.Short(gone[0])))
	}
	settings := w.Settings()
	places := slices.DeleteFunc([]string{"commit messages", settings.HandoffFile, settings.HistoryFile}, func(place string) bool { return place == "" })
	for _, name := range w.Remotes().All {
		if name != w.Remotes().Notes {
			places = append(places, "the remote "+name)
		}
	}
	return result.Add(report.Skip("elsewhere", "out of reach: %s, a forge's caches, and other clones' old objects", strings.Join(places, ", ")).
		Hint("if it was a secret, rotate it")), nil
}

// redacted returns the ids that were removed along with the one named, if that
// has a tombstone already.
func redacted(ctx context.Context, w *workspace.Workspace, wanted string) ([]string, error) {
	all, err := w.Journal.All(ctx)
	stones := slices.DeleteFunc(all, func(r *record.Record) bool { return r.Kind != record.KindTombstone })
	i := slices.IndexFunc(stones, func(r *record.Record) bool {
		return len(wanted) >= record.ShortLength && strings.HasPrefix(r.Target, wanted)
	})
	if i < 0 {
		return nil, err
	}
	var ids []string
	for _, stone := range stones {
		if stone.Key == stones[i].Key {
			ids = append(ids, stone.Target)
		}
	}
	return ids, nil
}

func writeTombstones(ctx context.Context, w *workspace.Workspace, target *record.Record, result *report.Report) (ids []string, err error) {
	if target.Kind == record.KindTombstone {
		return nil, fault.Usage("not-droppable", "a tombstone holds nothing, and has to stay").Hint("git session log")
	}
	err = result.Include(w.Write(ctx, func(tx *workspace.Tx) error {
		if err := tx.Use(cmp.Or(target.Task, tx.State.Name)); err != nil {
			return err
		}
		ids = []string{target.ID}
		for _, r := range tx.State.Records {
			if r.ID != target.ID && goesWith(r, target) {
				ids = append(ids, r.ID)
			}
		}
		for _, id := range ids {
			stone := record.Record{
				Kind: record.KindTombstone,
				Key:  record.Short(target.ID),
				Text: "redacted " + record.Short(id),
				Body: record.Body{Target: id},
			}
			if err := tx.Add(stone); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	if target.Kind == record.KindOnce {
		err = errors.Join(w.CloneDir.Remove(store.Steps+"/"+text.FileSafe(target.Key)+".out"), w.CloneDir.Remove(store.Steps+"/"+text.FileSafe(target.Key)+".errors"))
	}
	remaining, readErr := w.Journal.All(ctx)
	if echoes := echoesOf(target, remaining); len(echoes) > 0 {
		result.Add(report.Skip("copies", "some of its text is also in %s", strings.Join(list.First(echoes, 20), ", ")).
			Hint("look with git session show ID, and redact those that hold the secret"))
	}
	return ids, errors.Join(err, readErr)
}

func purge(ctx context.Context, w *workspace.Workspace, ids []string) []report.Line {
	const step = "purge"
	var target journal.Remote
	where := "here"
	if name := w.Remotes().Notes; name != "" {
		target = remote.ForPush(w, name)
		where = "here and on " + name
	}
	again := "git session redact --purge " + record.Short(ids[0])
	sent, err := w.Journal.CutHistory(ctx, target)
	if sent > 0 {
		where += fmt.Sprintf(" (which synced %s)", text.Count(sent, "record"))
	}
	if err != nil {
		return []report.Line{report.Warn(step, "not cut from the notes history: %v", err).Hint(again)}
	}
	for _, file := range []string{handofffile.LastBlockFile, workspace.HandoffForm, workspace.BriefForm} {
		_ = w.WorktreeDir.Remove(file) // they are only copies, and most do not exist
	}
	_, trailErr := trail.Redact(ctx, w, []string{""})
	_, carryErr := carry.Redact(ctx, w, []string{""})
	if err := cmp.Or(w.Journal.EraseLoose(ctx, ids), trailErr, carryErr); err != nil {
		return []report.Line{report.Warn(step, "cut from the notes history %s, but local copies remain: %v", where, err).Hint(again)}
	}
	return []report.Line{
		report.OK(step, "cut from the notes history %s, and its loose objects deleted", where),
		report.Skip(step, "a copy in a pack stays, unreachable, until git prunes it").Hint("git gc --prune=now"),
	}
}
