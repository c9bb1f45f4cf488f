package snapshot

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// A Destination is where uncommitted work is about to go.
type Destination string

// The destinations, as they end the sentence "it was not ...".
const (
	ToCommit Destination = "committed"
	ToCarry  Destination = "carried"
)

// Review lists the untracked files that are about to leave this work tree. It stops at a
// conflict, and at a credential that the work adds to any file.
func Review(ctx context.Context, w *workspace.Workspace, work []worktree.Change, to Destination) error {
	var untracked []string
	staged := make(map[string]outgoing) // by blob
	for _, change := range work {
		if change.Unmerged {
			return fault.Refused("unmerged", "%s has a conflict that is not resolved, and nothing was %s", change.Path, to).
				Hint("resolve it, then git add %s", text.Quote(w.Paths.ToUser(change.Path)))
		}
		if change.Nested {
			continue
		}
		if change.Untracked {
			untracked = append(untracked, text.OneLine(change.Path))
		}
		file := outgoing{path: change.Path, base: change.Head, to: to}
		if err := file.checkOnDisk(ctx, w); err != nil {
			return err
		}
		if to == ToCarry && change.Staged && change.Unstaged && change.Index.Exists() {
			file.isStaged = true
			staged[change.Index.ID] = file
		}
	}
	err := w.Tree.ReadBlobs(ctx, slices.Sorted(maps.Keys(staged)), func(id string, content io.Reader) error {
		return staged[id].check(ctx, w, content)
	})
	if err == nil && len(untracked) > 0 {
		w.Env.Tell("Untracked files to be %s:\n  %s", to, strings.Join(untracked, "\n  "))
	}
	return err
}

// reviewCarry checks the very bytes that a carry is to push.
func (k *Store) reviewCarry(ctx context.Context, m *vault.Manifest) error {
	for _, e := range m.Entries {
		for _, id := range e.Contents() {
			var content bytes.Buffer
			file := outgoing{path: e.Path, base: e.Base, to: ToCarry, isStaged: id != e.Working.ID}
			if err := k.vault.Copy(&content, id); err != nil {
				return err
			}
			if err := file.check(ctx, k.w, &content); err != nil {
				return err
			}
		}
	}
	return nil
}

// An outgoing is one version of a file that is about to leave.
type outgoing struct {
	path     string
	base     vault.Version
	to       Destination
	isStaged bool
}

func (o outgoing) checkOnDisk(ctx context.Context, w *workspace.Workspace) error {
	if info, err := w.Files.Lstat(o.path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // it has no content to send
	}
	f, err := w.Files.Open(o.path)
	if err != nil {
		return nil //nolint:nilerr // nor can git read it
	}
	defer f.Close()
	return o.check(ctx, w, f)
}

// check passes a credential that the committed file holds already.
func (o outgoing) check(ctx context.Context, w *workspace.Workspace, r io.Reader) error {
	content, err := readText(r)
	if err != nil {
		return err
	}
	found := w.Secrets().Find(content)
	if len(found) == 0 {
		return nil
	}
	var committed string
	if o.base.Exists() {
		err = w.Tree.ReadBlobs(ctx, []string{o.base.ID}, func(_ string, r io.Reader) (err error) {
			committed, err = readText(r)
			return err
		})
	}
	for _, f := range found {
		if err == nil && !strings.Contains(committed, f.In(content)) {
			return o.refusal(w, f.Kind, f.Line(content))
		}
	}
	return err
}

func (o outgoing) refusal(w *workspace.Workspace, kind string, line int) error {
	subject, advice := "the new file "+o.path, "take it out, or add the file to .gitignore"
	switch {
	case o.isStaged:
		subject, advice = "what is staged of "+o.path, "git restore --staged "+text.Quote(w.Paths.ToUser(o.path))
	case o.base.Exists():
		subject, advice = "the change to "+o.path, "take it out"
	}
	return fault.Refused(fault.Secret, "%s holds what looks like %s, on line %d, and was not %s", subject, kind, line, o.to).
		Hint("%s; if it is no secret: git config --add session.allowSecret REGEXP", advice)
}

// readText returns the start of a file, in UTF-8 and with line feeds if it is text.
func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFile))
	if decoded, notText := text.Decode(data, ""); notText == nil {
		return decoded, err
	}
	return string(data), err
}
