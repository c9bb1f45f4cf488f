package worktree

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

// Tips sees the code of many commits with a fixed number of processes. Branches share most of
// their folders, so each is read once.
type Tips struct {
	tree    *Tree
	commits []string
	folders map[string][]file // by path and tree id
	graph   *history.Graph    // read when first needed
}

// Tips returns the reader for these commits.
func (t *Tree) Tips(commits []string) *Tips {
	return &Tips{tree: t, commits: commits, folders: make(map[string][]file)}
}

// History returns nil for a commit that this clone lacks.
func (t *Tips) History(ctx context.Context, commit string) (*History, error) {
	if !git.IsObjectID(commit) {
		return nil, nil
	}
	files, err := t.read(ctx, "", commit+"^{tree}")
	if err != nil {
		return nil, history.UnlessUnknown(err)
	}
	s := t.tree.HistoryOfCommit(ctx, &Files{files: files, isGenerated: t.tree.generated.IsGenerated}, commit)
	s.log = func(limit int) (commits []task.Commit, err error) {
		if t.graph == nil {
			t.graph, err = t.tree.History.GraphWithRenames(ctx, t.commits, history.MaxReach+10*len(t.commits))
		}
		return list.First(t.graph.From(commit, nil), limit), err
	}
	return s, nil
}

// read returns the files under a tree. Git's order of a tree is that of the whole paths.
func (t *Tips) read(ctx context.Context, prefix, tree string) ([]file, error) {
	if files, known := t.folders[prefix+tree]; known {
		return files, nil
	}
	found, err := t.tree.History.Object(ctx, tree)
	if found.ID == "" || err != nil {
		return nil, cmp.Or(err, history.ErrUnknownCommit)
	}
	var parts [][]file
	for rest := found.Tree; len(rest) > 0; {
		header, after, _ := bytes.Cut(rest, []byte{0})
		mode, name, _ := strings.Cut(string(header), " ")
		idSize := min(len(found.ID)/2, len(after))
		id := hex.EncodeToString(after[:idSize])
		rest = after[idSize:]
		part := []file{{prefix + name, strings.Replace(mode, "100664", "100644", 1), id}} // as git reads that old mode
		if strings.TrimPrefix(mode, "0") == "40000" {
			if part, err = t.read(ctx, prefix+name+"/", id); err != nil {
				return nil, err
			}
		}
		parts = append(parts, part)
	}
	files := slices.Concat(parts...)
	if prefix != "" { // a whole commit is seldom asked for again, and is large
		t.folders[prefix+tree] = files
	}
	return files, nil
}
