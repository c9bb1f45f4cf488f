package ops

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
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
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
func Import(ctx context.Context, w *workspace.Workspace, request ImportRequest) (*report.Recorded, error) {
	code, err := w.Scan(ctx)
	if err != nil {
		return nil, err
	}
	var files []imported
	for _, name := range request.File {
		file, err := readDocument(ctx, w, name, code, false)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var rehearsed *report.Recorded
	result, err := w.Write(ctx, func(tx *workspace.Tx) error {
		tx.Code = code
		for _, file := range files {
			if err := importFile(w, tx, file); err != nil {
				return err
			}
		}
		if request.DryRun {
			tx.Notice("", "nothing was recorded, since this was a dry run")
			rehearsed = tx.Result()
			return errDryRun
		}
		return nil
	})
	if errors.Is(err, errDryRun) {
		return rehearsed, nil
	}
	return result, err
}

func readDocument(ctx context.Context, w *workspace.Workspace, name string, code *worktree.Scan, asBrief bool) (imported, error) {
	content, err := w.ReadInput(name, workspace.MaxFile)
	if err != nil {
		return imported{}, err
	}
	file := imported{source: record.Source{File: record.File{Path: filepath.Base(name)}}}
	if name == "-" {
		file.source.Path = "standard input"
	} else if path, err := w.Paths.FromTop(name); err == nil {
		// We write to the handoff file ourselves, so its changing means nothing.
		file.source.Path = path
		if !w.Generated(ctx)(path) {
			file.source.Blob = code.Blob(path)
		}
	}
	if doc := handoff.Parse(content); doc.Block != nil {
		content = cmp.Or(doc.Foreign(), doc.Block.Body)
	}
	file.source.Digest = record.Digest(text.Normal(content))[:12]
	file.Document, err = parseDocument(w, content, file.source.Path, asBrief)
	return file, err
}

func parseDocument(w *workspace.Workspace, content, name string, asBrief bool) (doc *importer.Document, err error) {
	if bare := text.BareJSON(content); importer.IsJSON(bare) {
		issue, err := importer.DecodeIssue(bare)
		if err != nil {
			return nil, fault.Usage("bad-json", "%s is not an issue's JSON: %w", name, err).Hint("gh issue view NUMBER --json title,body,url | git session brief --from -")
		}
		issue.Title = text.OneLine(text.Clean(issue.Title))
		issue.Body = text.Clean(issue.Body)
		issue.URL = text.OneLine(text.Clean(issue.URL))
		if err := w.RefuseSecrets(issue.Body+"\n"+issue.Title+" "+issue.URL, "the issue in "+name); err != nil {
			return nil, err
		}
		doc, err = issue.Parse()
		return doc, explainParse(name, err)
	}
	content = text.Clean(content)
	if err := w.RefuseSecrets(content, name); err != nil {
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

func importFile(w *workspace.Workspace, tx *workspace.Tx, file imported) error {
	if slices.ContainsFunc(tx.State.Records, func(r *record.Record) bool { return r.Source != nil && r.Source.Digest == file.source.Digest }) {
		tx.Notice("", "%s was imported before, and has not changed", file.source.Path)
		return nil
	}
	brief := tx.State.Brief()
	brief.Merge(&file.Brief)
	source := file.source
	if !file.IsBrief { // a handoff that names a constraint is not what the brief was read from
		source.Blob = ""
	}
	brief.Dir = folderOf(w, brief, &source, tx.State.Brief())
	if _, err := revise(tx, brief, record.Body{Source: &source}); err != nil {
		return err
	}
	return importEntries(tx, file)
}

var reportKinds = map[importer.Field]record.Kind{
	importer.Unplaced: record.KindNote, importer.Note: record.KindNote, importer.Goal: record.KindGoal,
	importer.Completed: record.KindCompleted, importer.Verification: record.KindClaim, importer.Blocked: record.KindBlocker,
	importer.Next: record.KindNext, importer.Resume: record.KindStep, importer.Tried: record.KindTried, importer.Caution: record.KindCaution,
	importer.Decided: record.KindDecide, importer.Questions: record.KindAsk,
}

func importEntries(tx *workspace.Tx, file imported) error {
	shown := shownTexts(tx)
	unplaced := 0
	for _, entry := range file.Entries {
		source := file.source
		source.Context = entry.Context
		before := len(tx.Added)
		for _, piece := range text.Split(entry.Text, workspace.MaxText) {
			r := record.Record{Kind: reportKinds[entry.Field], Text: piece, Body: record.Body{Source: &source}}
			if shown[string(r.Kind)+text.Normal(piece)] {
				continue
			}
			if err := importEntry(tx, r, entry); err != nil {
				return err
			}
		}
		if entry.Field == importer.Unplaced && len(tx.Added) > before {
			unplaced++
		}
	}
	if unplaced > 0 {
		tx.Notice("git session log --kind note", "%s of %s had no field, and %s kept word for word as %s",
			text.Count(unplaced, "part"), file.source.Path, text.Agree(unplaced, "is", "are"), text.Agree(unplaced, "a note", "notes"))
	}
	return nil
}

// shownTexts returns what the progress note shows under each kind, which it may
// have derived from records of other kinds.
func shownTexts(tx *workspace.Tx) map[string]bool {
	p := packet.ProgressOf(tx.State.AsRecorded())
	shown := make(map[string]bool)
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

func importEntry(tx *workspace.Tx, r record.Record, entry importer.Entry) error {
	switch {
	case entry.Field.IsItem():
		return importItem(tx, r, entry)
	case r.Kind == record.KindDecide:
		r.Evidence = []record.Evidence{{Kind: record.ByFile, Ref: r.Source.Path, Blob: r.Source.Blob}}
		return addDecision(tx, r)
	case r.Kind == record.KindAsk:
		return addQuestion(tx, r)
	}
	return addText(tx, r)
}

// importItem leaves an item alone once anyone has changed its state here.
func importItem(tx *workspace.Tx, r record.Record, entry importer.Entry) error {
	r.Key = record.ItemKey(tx.State.Name, r.Text)
	switch entry.Field {
	case importer.Done:
		r.Kind = record.KindDone
	case importer.Skipped:
		r.Kind = record.KindSkip
		r.Reason = entry.Reason
	case importer.BlockedItem:
		r.Kind = record.KindBlock
		r.Reason = entry.Reason
	default:
		r.Kind = record.KindTodo
	}
	if entry.Mark != "" {
		r.Item = &record.Item{Mark: entry.Mark}
	}
	if item := tx.State.Item(r.Key); item != nil {
		if r.Kind == record.KindTodo || item.Current().Kind == r.Kind || len(item.Changes) > 0 && item.Current().Source == nil {
			tx.Skip(item.Current())
			return nil
		}
		r.Supersedes = item.Changes.IDs()
	}
	return tx.Add(r)
}
