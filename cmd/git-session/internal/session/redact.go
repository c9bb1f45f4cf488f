package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// RedactRequest removes a record for good.
type RedactRequest struct {
	ID    string `arg:"" help:"The record's id, or a piece of its text."`
	Purge bool   `help:"Also cut it from the notes history, here and on the remote, and remove our local copies."`
}

// Redact writes tombstones for a record and for those that quote it.
func (s *Session) Redact(ctx context.Context, request RedactRequest) (*Report, error) {
	report := NewReport()
	gone, err := s.redacted(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if len(gone) == 0 {
		if gone, err = s.bury(ctx, request.ID, report); err != nil {
			return nil, err
		}
	}
	report.Add(okLine("redact", "%s removed from the notes, the views, the index and this clone's file", text.Count(len(gone), "record")))
	if request.Purge {
		report.Add(s.purge(ctx, gone)...)
	} else {
		report.Add(line(Skip, "history", "git session redact --purge "+record.Short(gone[0]), "it stays in the history of the notes; other clones remove it at their next sync after yours"))
	}
	settings := s.Settings(ctx)
	places := slices.DeleteFunc([]string{"commit messages", settings.HandoffFile, settings.HistoryFile}, func(place string) bool { return place == "" })
	for _, remote := range s.remotes().All {
		if remote != s.remotes().Notes {
			places = append(places, "the remote "+remote)
		}
	}
	return report.Add(line(Skip, "elsewhere", "if it was a secret, rotate it", "out of reach: %s, a forge's caches, and other clones' old objects", strings.Join(places, ", "))), nil
}

// redacted returns the ids that were removed along with the one named, if that
// has a tombstone already.
func (s *Session) redacted(ctx context.Context, wanted string) ([]string, error) {
	all, err := s.journal.All(ctx)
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

func (s *Session) bury(ctx context.Context, wanted string, report *Report) (ids []string, err error) {
	target, _, err := s.findRecord(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if target.Kind == record.KindTombstone {
		return nil, fault.Usage("not-droppable", "a tombstone holds nothing, and has to stay").Hint("git session log")
	}
	err = report.include(s.write(ctx, func(d *draft) error {
		if err := d.use(ctx, cmp.Or(target.Task, d.state.Name)); err != nil {
			return err
		}
		ids = []string{target.ID}
		for _, r := range d.state.Records {
			if r.ID != target.ID && goesWith(r, target) {
				ids = append(ids, r.ID)
			}
		}
		for _, id := range ids {
			stone := record.Record{Kind: record.KindTombstone, Key: record.Short(target.ID), Text: "redacted " + record.Short(id), Body: record.Body{Target: id}}
			if err := d.add(stone); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	if target.Kind == record.KindOnce {
		err = errors.Join(s.clone.Remove("once/"+fileSafe(target.Key)+".out"), s.clone.Remove("once/"+fileSafe(target.Key)+".errors"))
	}
	remaining, readErr := s.journal.All(ctx)
	if echoes := echoesOf(target, remaining); len(echoes) > 0 {
		report.Add(line(Skip, "copies", "look with git session show ID, and redact those that hold the secret", "some of its text is also in %s", strings.Join(limited(echoes, 20), ", ")))
	}
	return ids, errors.Join(err, readErr)
}

func (s *Session) purge(ctx context.Context, ids []string) []Line {
	const step = "purge"
	var remote journal.Remote
	where := "here"
	if name := s.remotes().Notes; name != "" {
		remote, where = s.pushRemote(name), "here and on "+name
	}
	again := "git session redact --purge " + record.Short(ids[0])
	sent, err := s.journal.CutHistory(ctx, remote)
	if sent > 0 {
		where += fmt.Sprintf(" (which synced %s)", text.Count(sent, "record"))
	}
	if err != nil {
		return []Line{warnLine(step, again, "not cut from the notes history: %v", err)}
	}
	for _, file := range []string{lastBlockFile, "HANDOFF_EDITMSG", "BRIEF_EDITMSG.md"} {
		_ = s.own.Remove(file) // they are only copies, and most do not exist
	}
	if err := s.journal.EraseLoose(ctx, ids); err != nil {
		return []Line{warnLine(step, again, "cut from the notes history %s, but local copies remain: %v", where, err)}
	}
	return []Line{
		okLine(step, "cut from the notes history %s, and its loose objects deleted", where),
		line(Skip, step, "git gc --prune=now", "a copy in a pack stays, unreachable, until git prunes it"),
	}
}
