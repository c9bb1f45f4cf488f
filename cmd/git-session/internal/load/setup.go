package load

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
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
func offerImports(w *workspace.Workspace, state *task.State) (offers []review.Finding) {
	if state.Handoffs != nil {
		return nil
	}
	command := func(paths ...string) fix.Fix {
		return fix.Session(slices.Concat([]string{"import"}, list.Map(paths, w.Paths.ToUser))...)
	}
	handoffPath := w.Settings().HandoffPath(state.Name)
	if doc := w.ReadHandoffFile(state.Name); doc.Block == nil && doc.Foreign() != "" && !state.HasImported(handoffPath) {
		offers = append(offers, review.ToKnow("import-offered", command(handoffPath), "%s was written by hand, and is not in the notes", handoffPath))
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
	for _, name := range list.First(w.Files.List(checklistsDir), 10) {
		if path.Ext(name) == ".md" {
			consider(checklistsDir+"/"+name, "")
		}
	}
	if len(found) > 0 {
		offers = append(offers, review.ToKnow("import-offered", command(found...), "another tool's state is not in the notes: %s", text.List(found)))
	}
	return offers
}

func (g gatherer) addSetUp(code *worktree.WorkTree) {
	g.OfSetUp = offerImports(g.w, g.stored)
	for _, problem := range g.w.Settings().Problems {
		g.OfSetUp = append(g.OfSetUp, review.ToFix(problem.Code, fix.Advice(problem.Fix), "%s", problem.Message))
	}
	g.OfSetUp = append(g.OfSetUp, PathProblems(g.w, code.Files)...)
	checks := g.Checks
	// A command that is only recorded counts once there is a reason to run it.
	if len(checks) == 0 && !g.Gate.Suffices() && !g.Phase.IsClosed() {
		checks = g.Verdicts.Runnable(g.w.Journal.IsLocal)
	}
	for _, approval := range g.w.PendingApprovals(checks) {
		g.Untrusted = append(g.Untrusted, g.describe(approval))
	}
}

// describe gives the command too, if it is one.
func (g gatherer) describe(approval config.Approval) string {
	if approval.IsTemplate {
		return approval.What
	}
	what := strings.TrimSuffix(approval.What, " "+config.ShorthandCheck)
	return what + " (" + text.Shorten(text.OneLine(g.w.MaskCommand(approval.Text)), 60) + ")"
}

// PathProblems name the checks' folders and paths that match no file. A pass would
// outlive edits to whatever they were meant to name.
func PathProblems(w *workspace.Workspace, content *worktree.Files) (problems []review.Finding) {
	const code = "paths-unmatched"
	for _, check := range w.Settings().Checks {
		if key := "session.check." + check.Name + ".dir"; check.Dir != "" && !w.Files.Exists(check.Dir) {
			problems = append(problems, review.ToFix(code, fix.Git("config", key, "."),
				"%s is %s, which is not there; name the check's folder, or let it run at the top", key, check.Dir))
		}
		unmatched := content.Unmatched(check.Paths)
		if len(unmatched) == 0 {
			continue
		}
		key := "session.check." + check.Name + ".paths"
		remedy := fix.Git("config", "--replace-all", key, ".")
		if w.Repo.Settings.All(key) == nil {
			remedy = fix.Git("config", "--file", w.Paths.ToUser(config.TeamFile), "--unset-all", key)
		}
		problems = append(problems, review.ToFix(code, remedy, "in %s, %s %s no file; fix that, or let the check cover everything",
			key, text.List(unmatched), text.Agree(len(unmatched), "matches", "match")))
	}
	return problems
}
