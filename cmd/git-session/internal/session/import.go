package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/importer"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// ImportRequest reads hand-written files into the task.
type ImportRequest struct {
	File   []string `arg:"" help:"A handoff, progress note, checklist or brief; - for standard input."`
	DryRun bool     `help:"Show what would be recorded."`
}

// An imported is a file that has been read and not yet recorded.
type imported struct {
	*importer.Document
	source record.Source
}

var errDryRun = errors.New("dry run")

// Import records what the files say, as reports. Importing one again changes nothing.
func (s *Session) Import(ctx context.Context, request ImportRequest) (*Recorded, error) {
	code, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	var files []imported
	for _, name := range request.File {
		file, err := s.readDocument(ctx, name, code, false)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var rehearsed *Recorded
	result, err := s.write(ctx, func(d *draft) error {
		d.code = code
		for _, file := range files {
			if err := d.importFile(file); err != nil {
				return err
			}
		}
		if request.DryRun {
			d.notice("", "nothing was recorded, since this was a dry run")
			rehearsed = d.result()
			return errDryRun
		}
		return nil
	})
	if errors.Is(err, errDryRun) {
		return rehearsed, nil
	}
	return result, err
}

func (s *Session) readDocument(ctx context.Context, name string, code *worktree.Scan, asBrief bool) (imported, error) {
	content, err := s.readInput(name, maxFile)
	if err != nil {
		return imported{}, err
	}
	file := imported{source: record.Source{File: record.File{Path: filepath.Base(name)}}}
	if name == "-" {
		file.source.Path = "standard input"
	} else if path, err := s.fromTop(name); err == nil {
		// We write to the handoff file ourselves, so its changing means nothing.
		if file.source.Path = path; !s.generatedFiles(ctx)(path) {
			file.source.Blob = code.Blob(path)
		}
	}
	if doc := handoff.Parse(content); doc.Block != nil {
		content = cmp.Or(doc.Foreign(), doc.Block.Body)
	}
	file.source.Digest = record.Digest(text.Normal(content))[:12]
	file.Document, err = s.parseDocument(content, file.source.Path, asBrief)
	return file, err
}

func (s *Session) parseDocument(content, name string, asBrief bool) (doc *importer.Document, err error) {
	if bare := text.BareJSON(content); importer.IsJSON(bare) {
		issue, err := importer.DecodeIssue(bare)
		if err != nil {
			return nil, fault.Usage("bad-json", "%s is not an issue's JSON: %w", name, err).Hint("gh issue view NUMBER --json title,body,url | git session brief --from -")
		}
		issue.Title, issue.Body, issue.URL = text.OneLine(text.Clean(issue.Title)), text.Clean(issue.Body), text.OneLine(text.Clean(issue.URL))
		if err := s.refuseSecrets(issue.Body+"\n"+issue.Title+" "+issue.URL, "the issue in "+name); err != nil {
			return nil, err
		}
		doc, err = issue.Parse()
		return doc, explainParse(name, err)
	}
	content = text.Clean(content)
	if err := s.refuseSecrets(content, name); err != nil {
		return nil, err
	}
	doc, err = importer.Parse(content, asBrief)
	return doc, explainParse(name, err)
}

func explainParse(name string, err error) error {
	if err != nil {
		return fault.Usage("too-deep", "cannot read %s: %w", name, err).Hint("flatten its lists and quotes")
	}
	return nil
}

func (d *draft) importFile(file imported) error {
	if slices.ContainsFunc(d.state.Records, func(r *record.Record) bool { return r.Source != nil && r.Source.Digest == file.source.Digest }) {
		d.notice("", "%s was imported before, and has not changed", file.source.Path)
		return nil
	}
	brief := d.state.Brief()
	brief.Merge(&file.Brief)
	source := file.source
	if !file.IsBrief { // a handoff that names a constraint is not what the brief was read from
		source.Blob = ""
	}
	if _, err := d.revise(brief, &source); err != nil {
		return err
	}
	return d.importEntries(file)
}

var reportKinds = map[importer.Field]record.Kind{
	importer.Unplaced: record.KindNote, importer.Note: record.KindNote, importer.Goal: record.KindGoal,
	importer.Completed: record.KindCompleted, importer.Verification: record.KindClaim, importer.Blocked: record.KindBlocker,
	importer.Next: record.KindNext, importer.Resume: record.KindStep, importer.Tried: record.KindTried, importer.Caution: record.KindCaution,
	importer.Decided: record.KindDecide, importer.Questions: record.KindAsk,
}

func (d *draft) importEntries(file imported) error {
	shown, unplaced := d.shownTexts(), 0
	for _, entry := range file.Entries {
		source := file.source
		source.Context = entry.Context
		before := len(d.added)
		for _, piece := range text.Split(entry.Text, MaxText) {
			r := record.Record{Kind: reportKinds[entry.Field], Text: piece, Body: record.Body{Source: &source}}
			if shown[string(r.Kind)+text.Normal(piece)] {
				continue
			}
			if err := d.importEntry(r, entry); err != nil {
				return err
			}
		}
		if entry.Field == importer.Unplaced && len(d.added) > before {
			unplaced++
		}
	}
	if unplaced > 0 {
		d.notice("git session log --kind note", "%s of %s had no field, and %s kept word for word as %s",
			text.Count(unplaced, "part"), file.source.Path, text.Agree(unplaced, "is", "are"), text.Agree(unplaced, "a note", "notes"))
	}
	return nil
}

// shownTexts returns what the progress note shows under each kind, which it may
// have derived from records of other kinds.
func (d *draft) shownTexts() map[string]bool {
	f := d.baseFacts(d.state)
	f.Code = d.code
	p, shown := packet.Build(f).Progress, make(map[string]bool)
	for kind, entries := range map[record.Kind][]packet.Entry{
		record.KindCompleted: p.Completed, record.KindDecide: p.Decided, record.KindAsk: p.OpenQuestions,
		record.KindNext: p.Next, record.KindStep: p.ResumeSteps, record.KindGoal: {{Text: p.CurrentGoal}},
	} {
		for _, entry := range entries {
			shown[string(kind)+text.Normal(entry.Text)] = true
		}
	}
	return shown
}

func (d *draft) importEntry(r record.Record, entry importer.Entry) error {
	switch {
	case entry.Field.IsItem():
		return d.importItem(r, entry)
	case r.Kind == record.KindDecide:
		r.Evidence = []record.Evidence{{Kind: record.ByFile, Ref: r.Source.Path, Blob: r.Source.Blob}}
		return d.addDecision(r)
	case r.Kind == record.KindAsk:
		return d.addQuestion(r)
	}
	return d.addText(r)
}

// importItem leaves an item alone once anyone has changed its state here.
func (d *draft) importItem(r record.Record, entry importer.Entry) error {
	r.Key = record.ItemKey(d.state.Name, r.Text)
	switch entry.Field {
	case importer.Done:
		r.Kind = record.KindDone
	case importer.Skipped:
		r.Kind, r.Reason = record.KindSkip, entry.Reason
	case importer.BlockedItem:
		r.Kind, r.Reason = record.KindBlock, entry.Reason
	default:
		r.Kind = record.KindTodo
	}
	if entry.Mark != "" {
		r.Item = &record.Item{Mark: entry.Mark}
	}
	if item := d.state.Item(r.Key); item != nil {
		if r.Kind == record.KindTodo || item.Current().Kind == r.Kind || len(item.Changes) > 0 && item.Current().Source == nil {
			return d.skip(item.Current())
		}
		r.Supersedes = item.Changes.IDs()
	}
	return d.add(r)
}
