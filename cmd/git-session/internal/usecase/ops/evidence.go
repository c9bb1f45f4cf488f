package ops

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

func evidence(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, named workspace.List[string], by workspace.Text) ([]record.Evidence, error) {
	var all []record.Evidence
	for _, name := range named {
		found, err := findEvidence(ctx, w, tx, name)
		if err != nil {
			return nil, err
		}
		all = append(all, found)
	}
	if by != "" {
		all = append(all, record.Evidence{Kind: record.ByPerson, Ref: text.OneLine(string(by))})
	}
	return all, nil
}

func findEvidence(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, name string) (record.Evidence, error) {
	if name == record.ByVerify {
		if gate := tx.State.Verify(w.Checks(tx.State), tx.Code).Gate(); gate.Proof != task.Proven {
			return record.Evidence{}, fault.Refused("no-pass", "verify is no evidence while its state is %s; nothing was recorded", gate.State).
				Hint("git session verify, or leave out --evidence to keep it as a proposal")
		}
		return record.Evidence{Kind: record.ByVerify, Ref: tx.Code.Fingerprint(nil, nil)}, nil
	}
	seen := func(typed string) (record.Evidence, bool) {
		path, err := w.Paths.FromTop(typed)
		return record.Evidence{Kind: record.ByFile, Ref: path, Blob: tx.Code.Blob(path)}, err == nil && tx.Code.Blob(path) != ""
	}
	if file, ok := seen(name); ok {
		return withLatestChange(ctx, newBinder(ctx, w, tx), file)
	}
	if colon := strings.LastIndexByte(name, ':'); colon > 0 {
		if file, ok := seen(name[:colon]); ok {
			content, _ := w.Tree.ReadText(file.Ref)
			return withLines(file, content, name[colon+1:])
		}
	}
	if commit, err := w.Repo.Resolve(ctx, name+"^{commit}"); git.IsObjectID(commit) || err != nil {
		return record.Evidence{Kind: record.ByCommit, Ref: commit}, err
	}
	return record.Evidence{}, fault.Usage("bad-evidence", "%q is neither a file that git sees nor a commit", text.Shorten(name, 80)).
		Hint("use --evidence verify, --evidence FILE[:LINE[-LINE]] or --evidence COMMIT, or --by NAME for a person's ruling")
}

// withLatestChange samples this task's change to the file, or else the whole file.
func withLatestChange(ctx context.Context, b *binder, file record.Evidence) (record.Evidence, error) {
	edits, err := b.editsOf(ctx, []string{file.Ref})
	if err != nil {
		return file, err
	}
	now := b.history.Lines(record.File{Path: file.Ref, Blob: file.Blob})
	// What a teammate has since taken out of the change is no evidence.
	standing := slices.DeleteFunc(b.sketch(edits).Added.List(), func(hash uint32) bool { return !slices.Contains(now.Hashes, hash) })
	file.Sample = cmp.Or(record.HashesOf(standing), task.Sample(now))
	return file, b.history.Err()
}

// withLines samples the lines that a span such as "12" or "12-20" names.
func withLines(file record.Evidence, content []byte, span string) (record.Evidence, error) {
	lines := slices.Collect(bytes.Lines(content))
	from, to, isRange := strings.Cut(span, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil || first < 1 || last < first || last > len(lines) {
		return file, fault.Usage("bad-evidence", "%s has %s of text, and %q names none of them", file.Ref, text.Count(len(lines), "line"), text.Shorten(span, 40)).
			Hint("use --evidence FILE:LINE or --evidence FILE:FIRST-LAST")
	}
	file.Lines = span
	file.Sample = task.Sample(task.LinesOf(slices.Concat(lines[first-1 : last]...)))
	if file.Sample == "" {
		return file, fault.Usage("bad-evidence", "%s:%s is too short to be recognised later", file.Ref, span).Hint("name more lines, or the whole file")
	}
	return file, nil
}
