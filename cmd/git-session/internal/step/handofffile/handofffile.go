// Package handofffile writes our block of HANDOFF.md and the history file, and keeps
// what someone typed inside the block.
package handofffile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// LastBlockFile keeps the block that was last written here, to tell edits by.
const LastBlockFile = "last-handoff.md"

// Packet returns the data for the documents of the latest handoff. It does not depend on
// the time, so a second end renders the same text. Verify, if not empty, replaces what the
// handoff says of its commit.
func Packet(view *task.View, verify string) *packet.Packet {
	p := packet.OfTask(view)
	p.Handoff.Verify = cmp.Or(verify, p.Handoff.Verify)
	return p
}

// Render returns the block for a packet of the state.
func Render(w *workspace.Workspace, p *packet.Packet, state *task.State) (*handoff.Block, error) {
	p.Handoff.Standalone = mayStandAlone(w) && !p.Handoff.Full
	body, err := w.Templates.Render("handoff", p)
	if err != nil {
		return nil, err
	}
	if p.Handoff.Full {
		rest, err := w.Templates.Render("handoff-full", p)
		if err != nil {
			return nil, err
		}
		body = strings.TrimSpace(body) + "\n\n" + rest
	}
	probed := *p
	probed.Progress.Summary = handoff.Probes.Summary
	probed.Handoff.Verify = handoff.Probes.Verify
	if len(p.Progress.Next) > 0 {
		probed.Progress.Next = slices.Clone(p.Progress.Next)
		probed.Progress.Next[0].Text = handoff.Probes.Next
	}
	if p.Headline.Next != "" {
		probed.Headline.Next = handoff.Probes.Next
	}
	probe, err := w.Templates.Render("handoff", &probed)
	block := handoff.NewBlock(p.Handoff.ID, p.Task, state.Handoffs.Latest().Branch, body)
	block.Labels = handoff.LabelsIn(probe)
	return block, err
}

// mayStandAlone is false where a setting keeps the notes from the remote that gets the file.
func mayStandAlone(w *workspace.Workspace) bool {
	remotes := w.Remotes()
	areNotesKept := w.Policy().NotesStay != "" || remotes.Notes != remotes.Push
	return !areNotesKept && !w.Settings().ShortHandoff
}

// Read reads a file that we are about to rewrite. A missing one is empty.
func Read(dir *store.Dir, path string) (string, error) {
	if err := dir.CheckWritable(path); err != nil {
		return "", err
	}
	data, err := dir.Read(path)
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text", path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(data), err
}

// rewrite replaces a file of the work tree. A new one gets the checkout's line ends.
func rewrite(ctx context.Context, w *workspace.Workspace, path, old, content string) (err error) {
	if old == "" {
		if content, err = w.Tree.AsCheckedOut(ctx, path, content); err != nil {
			return err
		}
	}
	return w.Files.WriteDurably(path, []byte(content))
}

// Write replaces our block. What someone typed inside the old one is first kept as a note.
func Write(ctx context.Context, w *workspace.Workspace, block *handoff.Block) error {
	place, err := Place(ctx, w, block.Task)
	if err != nil {
		return err
	}
	content, err := Read(place.Dir, place.Path)
	if err != nil {
		return err
	}
	doc := handoff.Parse(content)
	if err := KeepEdits(ctx, w, w.Settings().HandoffPath(block.Task), doc.Block); err != nil {
		return err
	}
	if err := prepare(w, block.Task, place); err != nil {
		return err
	}
	switch updated := doc.With(block); {
	case updated == content || doc.Block.Says(block): // a formatter's work stays
	case place.Dir == w.Files:
		err = rewrite(ctx, w, place.Path, content, updated)
	default:
		err = place.Dir.WriteDurably(place.Path, []byte(updated))
	}
	if err != nil {
		return err
	}
	return w.WorktreeDir.Write(LastBlockFile, []byte(block.String()))
}

// IsCommitted reports whether end commits the handoff file.
func IsCommitted(ctx context.Context, w *workspace.Workspace, path string) (bool, error) {
	if !w.Policy().CommitHandoff {
		return false, nil
	}
	ignored, err := w.Tree.IsIgnored(ctx, path)
	return !ignored, err
}

// Regenerate brings a handoff file that is not committed up to date, since nothing
// else carries it to this clone.
func Regenerate(ctx context.Context, w *workspace.Workspace, state *task.State, code *worktree.WorkTree) error {
	latest := state.Handoffs.Latest()
	path := w.Settings().HandoffPath(state.Name)
	isTracked := code.Blob(path) != "" && !code.Untracked()(path)
	if latest == nil || state.End == nil || state.Closed != nil || isTracked && !w.Policy().IsQuiet() {
		return nil
	}
	if block := w.ReadHandoffFile(state.Name).Block; block != nil && strings.HasPrefix(latest.ID, block.ID) {
		return nil
	}
	if committed, err := IsCommitted(ctx, w, path); committed || err != nil {
		return err
	}
	view, err := load.Here(ctx, w, state, code)
	if err != nil {
		return err
	}
	block, err := Render(w, Packet(view, ""), state)
	if err != nil {
		return err
	}
	return Write(ctx, w, block)
}

// AppendHistory adds the handoff's paragraph to the history file, once.
func AppendHistory(ctx context.Context, w *workspace.Workspace, path string, p *packet.Packet) error {
	content, err := Read(w.Files, path)
	marker := "<!-- git-session:" + p.Handoff.ID[:handoff.IDLength] + " -->"
	if err != nil || strings.Contains(content, marker) {
		return err
	}
	paragraph, err := w.Templates.Render("history", p)
	if err != nil {
		return err
	}
	addition := marker + "\n\n" + strings.TrimSpace(paragraph) + "\n"
	if content != "" {
		addition = "\n\n" + addition
	}
	newline := text.Newline(content)
	return rewrite(ctx, w, path, content, strings.TrimSuffix(content, newline)+strings.ReplaceAll(addition, "\n", newline))
}
