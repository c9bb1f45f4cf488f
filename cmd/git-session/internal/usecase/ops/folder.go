package ops

import (
	"path"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// folderOf returns the folder that a brief's inputs are relative to, or "" for the top. It is
// the one in which most of them are found: its folder so far, else the nearest at or above the
// file that it was read from, or the user.
func folderOf(w *workspace.Workspace, brief *record.Brief, source *record.Source, earlier *record.Brief) (folder string) {
	starts := []string{w.Paths.UserFolder()}
	if source != nil {
		starts = []string{path.Dir(source.Path), starts[0]}
	}
	var candidates []string
	if len(earlier.Inputs) > 0 {
		candidates = []string{earlier.Dir}
	}
	for _, dir := range starts {
		for ; store.IsWorkTreePath(dir); dir = path.Dir(dir) {
			candidates = append(candidates, dir)
		}
	}
	most := 0
	for _, dir := range append(candidates, "") {
		exists := func(word string) bool {
			return store.IsWorkTreePath(path.Join(dir, word)) && w.Files.Exists(path.Join(dir, word))
		}
		found := 0
		for _, input := range brief.Inputs {
			if exists(strings.Trim(input, "`")) || len(text.NamedPaths(input, exists)) > 0 {
				found++
			}
		}
		if found > most {
			most = found
			folder = dir
		}
	}
	return folder
}
