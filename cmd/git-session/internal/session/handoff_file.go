package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// lastBlockFile keeps the block that was last written here, to tell edits by.
const lastBlockFile = "last-handoff.md"

func (s *Session) handoffPath(ctx context.Context, taskName string) string {
	return strings.ReplaceAll(s.Settings(ctx).HandoffFile, config.TaskPlaceholder, fileSafe(taskName))
}

// fileSafe turns a name into one part of a path.
func fileSafe(name string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, name)
	if strings.HasPrefix(safe, ".") {
		return "_" + safe
	}
	return safe
}

// readHandoffFile returns an empty document if there is no readable file.
func (s *Session) readHandoffFile(ctx context.Context, taskName string) handoff.Document {
	data, _ := s.files.ReadStart(s.handoffPath(ctx, taskName), maxFile)
	return handoff.Parse(string(data))
}

// readGenerated reads a file that we are about to rewrite. A missing one is empty.
func (s *Session) readGenerated(path string) (string, error) {
	if err := s.files.CheckWritable(path); err != nil {
		return "", err
	}
	data, err := s.files.Read(path)
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text", path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(data), err
}

// handoffPacket returns the data for the documents of the latest handoff. It
// depends on neither the time nor HEAD, so a second end renders the same text.
func (s *Session) handoffPacket(ctx context.Context, state *task.State, code task.Code, verify string) *packet.Packet {
	f := s.baseFacts(state)
	f.Code, f.Verdicts = code, state.Verify(s.checks(ctx, state), code)
	p := packet.Build(f)
	if verify != "" {
		p.Handoff.Verify = verify
	}
	return p
}

func (s *Session) renderBlock(p *packet.Packet, state *task.State) (*handoff.Block, error) {
	body, err := s.render("handoff", p)
	return handoff.NewBlock(p.Handoff.ID, p.Task, state.Handoffs.Latest().Branch, body), err
}

// writeHandoffFile replaces our block. What someone typed inside the old one is
// first kept as a note.
func (s *Session) writeHandoffFile(ctx context.Context, path string, block *handoff.Block) error {
	content, err := s.readGenerated(path)
	if err != nil {
		return err
	}
	doc := handoff.Parse(content)
	if _, err := s.keepEdits(ctx, path, doc.Block); err != nil {
		return err
	}
	if updated := doc.With(block); updated != content && !doc.Block.Says(block) { // a formatter's work stays
		if err := s.files.WriteDurably(path, []byte(updated)); err != nil {
			return err
		}
	}
	return s.own.Write(lastBlockFile, []byte(block.String()))
}

// keepEdits records the lines that someone typed inside a block.
func (s *Session) keepEdits(ctx context.Context, path string, block *handoff.Block) (*Recorded, error) {
	if block == nil || !block.IsEdited() {
		return new(Recorded), nil
	}
	last, _ := s.own.Read(lastBlockFile)
	committed, _ := s.tree.FileAt(ctx, s.position.Head, path)
	edits := strings.TrimSpace(text.Clean(block.Edits(handoff.Parse(string(last)).Block, handoff.Parse(committed).Block)))
	if edits == "" {
		return new(Recorded), nil
	}
	if err := s.refuseSecrets(edits, "an edit in "+path); err != nil {
		return nil, err
	}
	return s.write(ctx, func(d *draft) error {
		for _, piece := range text.Split(edits, MaxText) {
			if err := d.addText(record.Record{Kind: record.KindNote, Text: piece, Body: record.Body{Source: &record.Source{File: record.File{Path: path}}}}); err != nil {
				return err
			}
		}
		return nil
	})
}

// isHandoffCommitted reports whether end commits the handoff file.
func (s *Session) isHandoffCommitted(ctx context.Context, path string) bool {
	return s.Settings(ctx).CommitHandoff && !s.tree.IsIgnored(ctx, path)
}

// regenerateHandoffFile brings a handoff file that is not committed up to date,
// since nothing else carries it to this clone.
func (s *Session) regenerateHandoffFile(ctx context.Context, state *task.State, code *worktree.Scan) {
	latest, path := state.Handoffs.Latest(), s.handoffPath(ctx, state.Name)
	if latest == nil || state.End == nil || state.Closed != nil || code.Blob(path) != "" && !code.Untracked()(path) {
		return
	}
	if block := s.readHandoffFile(ctx, state.Name).Block; block != nil && strings.HasPrefix(latest.ID, block.ID) || s.isHandoffCommitted(ctx, path) {
		return
	}
	block, err := s.renderBlock(s.handoffPacket(ctx, state, code, ""), state)
	if err == nil {
		err = s.writeHandoffFile(ctx, path, block)
	}
	if err != nil {
		s.env.Warn("could not write " + path + ": " + err.Error())
	}
}

// appendHistory adds the handoff's paragraph to the history file, once.
func (s *Session) appendHistory(path string, p *packet.Packet) error {
	content, err := s.readGenerated(path)
	marker := "<!-- git-session:" + p.Handoff.ID[:handoff.IDLength] + " -->"
	if err != nil || strings.Contains(content, marker) {
		return err
	}
	paragraph, err := s.render("history", p)
	if err != nil {
		return err
	}
	if content != "" {
		content = strings.TrimSuffix(content, "\n") + "\n\n"
	}
	return s.files.WriteDurably(path, []byte(content+marker+"\n"+strings.TrimSpace(paragraph)+"\n"))
}

// offerImport points at a handoff that someone wrote by hand.
func (s *Session) offerImport(ctx context.Context, f *packet.Facts) {
	path := s.handoffPath(ctx, f.State.Name)
	if doc := s.readHandoffFile(ctx, f.State.Name); doc.Block == nil && doc.Foreign() != "" && !f.State.HasImported(path) {
		f.Other = append(f.Other, packet.Attention{Code: "import-offered", Text: path + " was written by hand, and is not in the notes", Fix: "git session import " + text.Quote(s.toUser(path))})
	}
}
