package handofffile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// Edits returns the lines that someone typed inside a block, as notes to be recorded.
// The block may be nil.
func Edits(ctx context.Context, w *workspace.Workspace, path string, block *handoff.Block) ([]record.Record, error) {
	if block == nil || !block.IsEdited() {
		return nil, nil
	}
	last, _ := w.WorktreeDir.Read(LastBlockFile) // without it, more lines count as typed
	committed, _, err := w.Tree.FileAt(ctx, w.Position.Head, path)
	typed := strings.TrimSpace(text.Clean(block.Edits(handoff.Parse(string(last)).Block, handoff.Parse(committed).Block)))
	if typed == "" || err != nil {
		return nil, err
	}
	if err := w.RefuseSecrets(typed, "an edit in "+path); err != nil {
		return nil, err
	}
	source := &record.Source{File: record.File{Path: path}}
	var notes []record.Record
	for _, piece := range text.Split(typed, workspace.MaxText) {
		notes = append(notes, record.Record{Kind: record.KindNote, Text: piece, Body: record.Body{Source: source}})
	}
	return notes, nil
}

// KeepEdits records the edits of a block that is about to be replaced.
func KeepEdits(ctx context.Context, w *workspace.Workspace, path string, block *handoff.Block) error {
	notes, err := Edits(ctx, w, path, block)
	if len(notes) == 0 || err != nil {
		return err
	}
	_, err = w.Write(ctx, func(tx *workspace.Tx) error { return tx.Add(Unrecorded(tx.State, notes)...) })
	return err
}

// Unrecorded returns those of the edits that the task does not have yet.
func Unrecorded(state *task.State, edits []record.Record) []record.Record {
	return slices.DeleteFunc(slices.Clone(edits), func(note record.Record) bool { return state.Find(note.Kind, note.Text) != nil })
}

// HasUncommittedRecords reports whether a generated file has a block or a paragraph of ours that
// HEAD lacks, as an end that was refused leaves.
func HasUncommittedRecords(ctx context.Context, w *workspace.Workspace, path string) (bool, error) {
	now, readErr := Read(w.Files, path)
	committed, _, err := w.Tree.FileAt(ctx, w.Position.Head, path)
	for line := range strings.Lines(now) {
		if strings.HasPrefix(line, "<!-- git-session:") && !strings.Contains(committed, strings.TrimSpace(line)) {
			return true, nil
		}
	}
	return false, cmp.Or(readErr, err)
}
