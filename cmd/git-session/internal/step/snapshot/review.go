package snapshot

import (
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// Review lists the untracked files that are about to leave this work tree, and stops
// at a conflict, or at a new file that holds a credential. Fate says what is to become of them.
func Review(w *workspace.Workspace, work []worktree.Change, fate string) error {
	var untracked []string
	for _, change := range work {
		if change.Unmerged {
			return fault.Refused("unmerged", "%s has a conflict that is not resolved, and nothing was %s", change.Path, fate).
				Hint("resolve it, then git add %s", text.Quote(w.Paths.ToUser(change.Path)))
		}
		if change.Untracked && !change.Nested {
			untracked = append(untracked, text.OneLine(change.Path))
		}
		if info, err := w.Files.Lstat(change.Path); !change.Added || err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := w.Files.ReadStart(change.Path, workspace.MaxFile)
		content, err := text.Decode(data, change.Path)
		if err != nil {
			content = string(data)
		}
		if found := w.Secrets().Find(content); len(found) > 0 {
			return fault.Refused(fault.Secret, "the new file %s holds what looks like %s, on line %d, and was not %s", change.Path, found[0].Kind, found[0].Line(content), fate).
				Hint("add it to .gitignore; if it is no secret: git config --add session.allowSecret REGEXP")
		}
	}
	if len(untracked) > 0 {
		w.Env.Tell("Untracked files to be %s:\n  %s", fate, strings.Join(untracked, "\n  "))
	}
	return nil
}
