package facts

import (
	"bytes"
	"context"
	"path"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// othersFiles are where other tools keep their state. A file with a common name has to hold a word.
var othersFiles = []struct{ path, word string }{
	{"claude-progress.txt", ""},
	{"feature_list.json", `"passes"`},
	{"prd.json", `"userStories"`},
	{"scripts/ralph/prd.json", `"userStories"`},
	{".taskmaster/tasks/tasks.json", `"title"`},
	{"tasks/tasks.json", `"dependencies"`},
	{".beads/issues.jsonl", `"title"`},
}

const checklistsDir = ".claude/local/checklists"

// offerImports names the files that could give a task its start, until its first handoff.
func offerImports(ctx context.Context, w *workspace.Workspace, state *task.State) (offers []packet.Attention) {
	if state.Handoffs != nil {
		return nil
	}
	command := func(paths ...string) string {
		words := []string{"git", "session", "import"}
		for _, file := range paths {
			words = append(words, w.Paths.ToUser(file))
		}
		return text.CommandLine(words)
	}
	handoffPath := w.Settings(ctx).HandoffPath(state.Name)
	if doc := w.ReadHandoffFile(ctx, state.Name); doc.Block == nil && doc.Foreign() != "" && !state.HasImported(handoffPath) {
		offers = append(offers, packet.ToKnow("import-offered", command(handoffPath), "%s was written by hand, and is not in the notes", handoffPath))
	}

	var found []string
	consider := func(file, word string) {
		info, err := w.Files.Stat(file)
		if err != nil || info.Size() == 0 || info.Size() > workspace.MaxFile || state.HasImported(file) {
			return
		}
		if start, err := w.Files.ReadStart(file, workspace.MaxText); err == nil && bytes.Contains(start, []byte(word)) {
			found = append(found, file)
		}
	}
	for _, file := range othersFiles {
		consider(file.path, file.word)
	}
	for _, name := range record.Limited(w.Files.List(checklistsDir), 10) {
		if path.Ext(name) == ".md" {
			consider(checklistsDir+"/"+name, "")
		}
	}
	if len(found) > 0 {
		offers = append(offers, packet.ToKnow("import-offered", command(found...), "another tool's state is not in the notes: %s", text.List(found)))
	}
	return offers
}
