package recall

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/workspace"
)

// AddRelated adds to a packet what other tasks have learnt about the files in play. It also
// brings the table of renames up to date for the hooks.
func AddRelated(ctx context.Context, w *workspace.Workspace, p *packet.Packet, f *packet.Facts) error {
	const maxFiles, total, perFile = 30, 8, 3
	if has, err := w.Journal.HasLessons(ctx); !has || err != nil {
		return err
	}
	finder, err := In(ctx, w)
	if err != nil {
		return err
	}
	if len(f.Uncommitted) > 0 {
		w.History().AddUncommitted(&finder.Renames, f.Sight.Uncommitted())
	}
	var toOpen []string
	for _, file := range p.Files {
		if !file.Guide {
			toOpen = append(toOpen, file.Path)
		}
	}
	hits, err := finder.About(record.Limited(record.Distinct(toOpen, p.Progress.ChangedFiles), maxFiles)...)
	if err != nil {
		return err
	}
	isShown := func(h Hit) bool {
		return h.Task == p.Task || slices.ContainsFunc(f.Ancestors, func(a packet.Ancestor) bool { return a.State.Name == h.Task })
	}
	related, _, err := finder.Standing(hits, total, perFile, isShown)
	p.Related = append(p.Related, related...)
	return err
}
