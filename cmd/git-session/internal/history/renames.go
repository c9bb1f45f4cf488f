package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
)

var renamesCache = store.Cache[Renames]{Name: "renames", Version: 1}

// Renames are those that history has shown, up to a commit. They are kept in a file, so that a
// hook can follow them without git.
type Renames struct {
	Head string `json:"head"`
	// From gives the earlier names of each path.
	From map[string][]string `json:"from"`
}

// KnownRenames returns what the last [Reader.Renames] found in a worktree.
func KnownRenames(dir *store.Dir) Renames {
	known, _ := renamesCache.Get(dir, "")
	return known
}

// Renames brings the table up to a commit. It starts git only if HEAD has moved.
func (h *Reader) Renames(ctx context.Context, head string) (Renames, error) {
	known := KnownRenames(h.dir)
	if known.Head == head || head == "" {
		return known, nil
	}
	graph, err := h.GraphWithRenames(ctx, []string{head, "^" + known.Head}, MaxReach)
	if err != nil {
		return known, err
	}
	known.Head = head
	known.add(graph.Commits...)
	renamesCache.Put(h.dir, "", known)
	return known, nil
}

// AddUncommitted adds the renames of a work tree's edits to the table, and keeps them.
func (h *Reader) AddUncommitted(known *Renames, edits task.Commit) {
	if known.add(edits) {
		renamesCache.Put(h.dir, "", *known)
	}
}

// add notes the renames of some commits, and reports whether any is new.
func (r *Renames) add(commits ...task.Commit) (isNew bool) {
	if r.From == nil {
		r.From = make(map[string][]string)
	}
	for _, c := range commits {
		for _, edit := range c.Edits {
			if edit.To != "" && !slices.Contains(r.From[edit.To], edit.Path) {
				r.From[edit.To] = append(r.From[edit.To], edit.Path)
				isNew = true
			}
		}
	}
	return isNew
}

// Names returns a path, and then all that it was called before.
func (r Renames) Names(path string) []string {
	names := []string{path}
	for i := 0; i < len(names); i++ {
		names = record.Distinct(names, r.From[names[i]])
	}
	return names
}

// Blame returns the commit that last changed a line, or "" if the line is uncommitted.
func (h *Reader) Blame(ctx context.Context, path string, line int) (commit string, err error) {
	out, err := h.repo.Command("blame", "--porcelain", fmt.Sprintf("-L%d,%[1]d", line), "--", path).Text(ctx)
	commit, _, _ = strings.Cut(out, " ")
	return presentBlob(commit), err
}
