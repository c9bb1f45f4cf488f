package worktree

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"git-session/cmd/git-session/internal/vault"
)

// An IndexEntry is what the index is to hold for a path. With no version and no conflict, that
// is nothing.
type IndexEntry struct {
	Path string
	vault.Version
	// Conflict holds the stages of an unmerged path: the base, ours and theirs.
	Conflict [3]vault.Version
}

// SetIndex changes entries of the index in one step.
func (t *Tree) SetIndex(ctx context.Context, entries []IndexEntry) error {
	if len(entries) == 0 {
		return nil
	}
	if err := t.repo.Command("update-index", "-z", "--index-info").WithStdin(t.indexInfo(entries)).Run(ctx); err != nil {
		return err
	}
	return t.repo.Command("update-index", "-q", "--unmerged", "--refresh").Run(ctx)
}

// indexInfo returns the input of "git update-index --index-info".
func (t *Tree) indexInfo(entries []IndexEntry) io.Reader {
	noBlob := strings.Repeat("0", len(t.History.OrEmptyTree("")))
	var removals, additions bytes.Buffer
	for _, e := range entries {
		fmt.Fprintf(&removals, "0 %s\t%s\x00", noBlob, e.Path) // which also clears a conflict
		for stage, v := range append([]vault.Version{e.Version}, e.Conflict[:]...) {
			if v.Exists() {
				fmt.Fprintf(&additions, "%s %s %d\t%s\x00", v.Mode, v.ID, stage, e.Path)
			}
		}
	}
	return io.MultiReader(&removals, &additions)
}

// IntendToAdd is "git add --intent-to-add". It changes nothing for a file that is in the index.
func (t *Tree) IntendToAdd(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return t.repo.Command("add", "--intent-to-add", "--force", "--pathspec-file-nul", "--pathspec-from-file=-").
		WithConfig("core.sparseCheckout=false").WithStdin(strings.NewReader(pathspecs(paths))).Run(ctx)
}

// pathspecs spells out that each path is literal, since hooks would inherit a variable that says so.
func pathspecs(paths []string) string {
	var specs strings.Builder
	for _, path := range paths {
		specs.WriteString(":(literal)" + path + "\x00")
	}
	return specs.String()
}
