package handofffile

import (
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/step/facts"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

var memoryBlock = text.Block{Begin: "<!-- git-session:memory:begin -->", End: "<!-- git-session:memory:end -->"}

// WriteMemory brings the index of lessons in session.memoryFile up to date, and reports
// whether that changed the file.
func WriteMemory(ctx context.Context, w *workspace.Workspace, state *task.State) (changed bool, err error) {
	path := w.Settings(ctx).MemoryFile
	if mayWrite, err := MayWrite(ctx, w, path); !mayWrite || err != nil {
		return false, err
	}
	content, readErr := Read(w.Files, path)
	lessons, err := w.Journal.Read(ctx, journal.Memory)
	if err := cmp.Or(readErr, err); err != nil {
		return false, err
	}
	f := facts.Base(w, state.AsRecorded())
	f.Memory = task.Memory(lessons)
	index, err := w.Templates.Render("memory-index", packet.Build(f))
	if err != nil || len(f.Memory) == 0 && !strings.Contains(content, memoryBlock.Begin) {
		return false, err
	}
	updated := memoryBlock.Put(content, strings.ReplaceAll(index, "<!-- git-session:", "<!--git-session:")) // no text may pass for a marker
	if handoff.Words(updated) == handoff.Words(content) {                                                   // a formatter's work stays
		return false, nil
	}
	return true, rewrite(ctx, w, path, content, updated)
}

// IsOnlyMemory reports whether a file is session.memoryFile, and differs from HEAD only in our block.
func IsOnlyMemory(ctx context.Context, w *workspace.Workspace, path string) (bool, error) {
	if path != w.Settings(ctx).MemoryFile {
		return false, nil
	}
	now, readErr := Read(w.Files, path)
	committed, _, err := w.Tree.FileAt(ctx, w.Position.Head, path)
	around := func(content string) string { return strings.TrimSpace(memoryBlock.Remove(content)) }
	return strings.Contains(now, memoryBlock.Begin) && around(now) == around(committed), cmp.Or(readErr, err)
}
