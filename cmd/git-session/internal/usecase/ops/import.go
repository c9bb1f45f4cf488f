package ops

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/importer"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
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
	// isFollowed says that an earlier source of the same name was the same file.
	isFollowed bool
}

var errDryRun = errors.New("dry run")

// Import records what the files say, as reports. Importing one again follows its changes.
func Import(ctx context.Context, w *workspace.Workspace, request ImportRequest) (*report.Recorded, error) {
	code, err := w.Scan(ctx)
	if err != nil {
		return nil, err
	}
	var files []imported
	for _, name := range request.File {
		file, err := readDocument(w, name, code, false)
		if err != nil {
			return nil, err
		}
		file.source.IsNotNext = true
		files = append(files, file)
	}
	var rehearsed *report.Recorded
	var next *report.Notice
	result, err := w.Write(ctx, func(tx *workspace.Tx) error {
		tx.Code = code
		for _, file := range files {
			if err := importFile(w, tx, file); err != nil {
				return err
			}
		}
		view, err := load.Here(ctx, w, tx.State, nil)
		if err != nil {
			return err
		}
		next = nextOf(view)
		if request.DryRun {
			tx.Notice("", "nothing was recorded, since this was a dry run")
			rehearsed = tx.Result()
			return errDryRun
		}
		return nil
	})
	if errors.Is(err, errDryRun) {
		result = rehearsed
	} else if err != nil {
		return nil, err
	}
	result.Next = next
	return result, nil
}

// nextOf ends an import with its most important guess.
func nextOf(view *task.View) *report.Notice {
	const setNext = `git session note --next "the next step"`
	if view.Next == nil {
		return &report.Notice{Text: "No next step was found.", Fix: setNext}
	}
	return &report.Notice{Text: "Next: " + text.Shorten(text.OneLine(view.Next.Text), 200), Fix: "if that is wrong: " + setNext}
}

func readDocument(w *workspace.Workspace, name string, code *worktree.WorkTree, asBrief bool) (imported, error) {
	content, err := w.ReadInput(name, workspace.MaxFile)
	if err != nil {
		return imported{}, err
	}
	file := imported{source: record.Source{File: record.File{Path: filepath.Base(name)}}}
	isStream := name == "-" || name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/")
	file.isFollowed = !isStream
	if name == "-" {
		file.source.Path = "standard input"
	} else if path, err := w.Paths.FromTop(name); err != nil {
		file.source.Place = record.Digest(filepath.Clean(w.Paths.Absolute(name)))[:8]
	} else {
		// We write to the handoff file ourselves, so its changing means nothing.
		file.source.Path = path
		if !w.IsGenerated(path) {
			file.source.Blob = code.Blob(path)
		}
	}
	if doc := handoff.Parse(content); doc.Block != nil {
		content = cmp.Or(doc.Foreign(), doc.Block.Body)
	}
	file.isFollowed = file.isFollowed && strings.TrimSpace(content) != "" // a failed export withdraws nothing
	file.source.Digest = record.Digest(text.Normal(content))[:12]
	file.Document, err = parseDocument(w, content, file.source.Path, asBrief)
	return file, err
}

func parseDocument(w *workspace.Workspace, content, name string, asBrief bool) (doc *importer.Document, err error) {
	if bare := text.BareJSON(content); importer.IsJSON(name, bare) {
		doc, err = importer.ParseJSON(bare)
		if err == nil {
			content = doc.Words()
		}
	} else {
		content = text.Clean(content)
		doc, err = importer.Parse(content, asBrief)
	}
	if _, isTooDeep := errors.AsType[*importer.DepthError](err); isTooDeep {
		return nil, fault.Usage("too-deep", "cannot read %s: %w", name, err).Hint("flatten its lists and quotes")
	} else if err != nil {
		return nil, fault.Usage("bad-json", "cannot read %s as JSON: %w", name, err).
			Hint("for an issue: gh issue view NUMBER --json title,body,url | git session brief --from -; for records of your own: git session batch")
	}
	return doc, w.RefuseSecrets(content, name)
}

func importFile(w *workspace.Workspace, tx *workspace.Tx, file imported) error {
	before := len(tx.Added)
	earlier := tx.State.ImportOf(file.source)
	isCopy := slices.ContainsFunc(tx.State.Records, func(r *record.Record) bool { return r.Source != nil && r.Source.Digest == file.source.Digest })
	if isFollowed := file.isFollowed && tx.State.HasImported(file.source.Path); isFollowed || !isCopy {
		if !file.isFollowed {
			earlier.Brief = new(record.Brief)
		}
		if err := cmp.Or(importBrief(w, tx, file, earlier), importEntries(tx, file)); err != nil {
			return err
		}
	}
	if len(tx.Added) == before && isCopy {
		tx.Notice("", "%s was imported before, and has not changed", file.source.Path)
	}
	return nil
}

// importBrief applies what the file has gained and lost since it said earlier.
func importBrief(w *workspace.Workspace, tx *workspace.Tx, file imported, earlier task.Import) error {
	current := tx.State.Brief()
	brief := current.Without(earlier.Brief.Without(&file.Brief))
	brief.Merge(file.Brief.Without(earlier.Brief))
	if brief.Goal == "" && current.Goal != "" {
		brief.Goal = earlier.ReplacedGoal
	}
	source := file.source
	if !file.IsBrief { // a handoff that names a constraint is not what the brief was read from
		source.Blob = ""
	}
	brief.Dir = folderOf(w, brief, &source, current)
	origin := record.Body{Source: &source}
	revised, err := revise(tx, brief, origin)
	latest := tx.State.Revisions().Latest()
	if !revised && source.Blob != "" && latest != nil && latest.Source != nil && latest.Source.IsSameFile(source) && latest.Source.Blob != source.Blob {
		return addRevision(tx, brief, origin) // the same brief in a changed file is bound to that file again
	}
	return err
}
