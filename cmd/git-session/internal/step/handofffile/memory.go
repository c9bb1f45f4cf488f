package handofffile

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// WriteMemory brings the index of lessons in session.memoryFile up to date, and reports
// whether that changed the file. What was typed in its block is moved out.
func WriteMemory(ctx context.Context, w *workspace.Workspace, state *task.State) (changed bool, err error) {
	path := w.Settings().MemoryFile
	if mayWrite, err := MayWrite(ctx, w, path); !mayWrite || err != nil {
		return false, err
	}
	content, readErr := Read(w.Files, path)
	records, err := w.Journal.Read(ctx, journal.Memory)
	file := handoff.MemoryFile(content)
	lessons := task.Memory(records)
	if err := cmp.Or(readErr, err); err != nil || len(lessons) == 0 && !file.HasIndex() {
		return false, err
	}
	view, err := load.Here(ctx, w, state, nil)
	if err != nil {
		return false, err
	}
	index, indexErr := renderIndex(w, view, lessons)
	typed, err := typedInIndex(w, view, file, records)
	updated := file.With(index, typed)
	isSame := handoff.Words(updated) == handoff.Words(content) // a formatter's work stays
	if err := cmp.Or(indexErr, err); isSame || err != nil {
		return false, err
	}
	if typed != "" {
		w.Env.Warn("what was typed inside the block in " + path + " is now below it; git session remember adds a line to the block")
	}
	return true, rewrite(ctx, w, path, content, updated)
}

func renderIndex(w *workspace.Workspace, view *task.View, lessons []*record.Record) (string, error) {
	p := packet.OfTask(view)
	p.Memory = entry.List(lessons, view.Now)
	return w.Templates.Render("memory-index", p)
}

// typedInIndex returns the lines that no lesson accounts for, not even a dropped one.
func typedInIndex(w *workspace.Workspace, view *task.View, file handoff.MemoryFile, records []*record.Record) (string, error) {
	if !file.IsEdited() {
		return "", nil
	}
	ever := slices.DeleteFunc(slices.Clone(records), func(r *record.Record) bool { return r.Kind != record.KindRemember })
	full, fullErr := renderIndex(w, view, ever)
	empty, err := renderIndex(w, view, nil)
	return file.Typed(full, empty), cmp.Or(fullErr, err)
}

// IsOnlyMemory reports whether a file is session.memoryFile, and differs from HEAD only in what
// we wrote.
func IsOnlyMemory(ctx context.Context, w *workspace.Workspace, path string) (bool, error) {
	if path != w.Settings().MemoryFile {
		return false, nil
	}
	content, readErr := Read(w.Files, path)
	committed, _, err := w.Tree.FileAt(ctx, w.Position.Head, path)
	file := handoff.MemoryFile(content)
	return file.HasIndex() && !file.IsEdited() && file.Foreign() == handoff.MemoryFile(committed).Foreign(), cmp.Or(readErr, err)
}
