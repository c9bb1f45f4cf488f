package agent

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// originalsFile keeps what each file held before set-up, in the worktree's git
// directory.
const originalsFile = "agent-files.json"

// An original is a file before set-up, and the digest of what set-up made of it.
type original struct {
	Existed bool   `json:"existed"`
	Content []byte `json:"content"`
	Became  string `json:"became"`
}

// A setup edits the agents' files in memory, and writes them only if every edit
// succeeds.
type setup struct {
	workspace *workspace.Workspace
	files     *local.Dir
	// checks are the approved ones.
	checks []task.Check
	paths  []string // in the order first touched
	before map[string]original
	after  map[string]string
}

// Install adds hooks, the MCP server, skills and instructions for the named
// agents. It upgrades what an older release set up, commits nothing, and a second
// time changes nothing. NewCheck is a command that is about to be configured, if any.
func Install(ctx context.Context, w *workspace.Workspace, names []string, newCheck string) ([]report.Line, error) {
	checks := slices.DeleteFunc(slices.Clone(w.Settings(ctx).Checks), func(c task.Check) bool { return c.Origin != "" && !w.Trust.Allows(c.Command) })
	checks = append(checks, task.Check{Command: newCheck})
	lines, err := withSetup(w, names, func(u *setup, c client) (report.Line, error) {
		u.checks = checks
		changes, err := u.changesFor(c)
		var places []string
		for _, change := range changes {
			if err == nil {
				err = u.apply(change.path, change.add)
			}
			if !strings.HasPrefix(change.path, c.skillDir) {
				places = append(places, change.path)
			}
		}
		line := report.OK("agent", "%s: %s, %s/", c.name, strings.Join(slices.Compact(places), ", "), c.skillDir)
		return line.Hint("in " + c.name + ": " + c.approval), err
	}, false)
	for _, name := range canonical(names) {
		lines = append(lines, clientNamed(name).permissionLine())
	}
	return lines, err
}

// Remove undoes Install for the named agents, or for all if none is named. What
// another installed agent shares with them stays.
func Remove(w *workspace.Workspace, names []string) ([]report.Line, error) {
	all := len(names) == 0
	if all {
		names = append(Names(), "other")
	}
	lines, err := withSetup(w, names, func(u *setup, c client) (report.Line, error) {
		changes, err := u.changesFor(c)
		shared := u.sharedWithOthers(canonical(names))
		line := report.Skip("agent", "%s: nothing of its own was set up", c.name)
		for _, change := range changes {
			if err != nil || slices.Contains(shared, change.path) {
				continue
			}
			err = u.apply(change.path, change.remove)
			if u.after[change.path] != string(u.before[change.path].Content) {
				line = report.OK("agent", "%s: removed", c.name)
			}
		}
		return line, err
	}, true)
	if all && err == nil {
		lines = []report.Line{report.OK("agent", "removed the set-up of every agent")}
	}
	return lines, err
}

func withSetup(w *workspace.Workspace, names []string, each func(*setup, client) (report.Line, error), removing bool) (lines []report.Line, err error) {
	u := &setup{workspace: w, files: w.Files, before: make(map[string]original), after: make(map[string]string)}
	for _, name := range canonical(names) {
		line, err := each(u, clientNamed(name))
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, u.write(removing)
}

// canonical returns agents' names as the clients have them, each once.
func canonical(typed []string) []string {
	names := make([]string, len(typed))
	for i, name := range typed {
		names[i] = strings.ToLower(name)
	}
	return record.Distinct(names)
}

func (u *setup) changesFor(c client) ([]change, error) {
	var changes []change
	if c.hookFile != "" {
		changes = append(changes, c.hooksChange(), c.permissionsChange())
	}
	instructions, err := u.workspace.Templates.Render("instructions", struct{}{})
	changes = append(changes, c.mcpChange(u.checks),
		blockChange(u.instructionFile(c), "<!-- git-session:agents:begin -->", "<!-- git-session:agents:end -->", instructions))
	for _, skill := range []string{"start", "end", "council"} {
		body, renderErr := u.workspace.Templates.Render("skill-"+skill, struct{}{})
		changes = append(changes, skillChange(c.skillDir+"/session-"+skill+"/SKILL.md", body))
		err = errors.Join(err, renderErr)
	}
	return changes, err
}

// instructionFile allows for Claude, which reads AGENTS.md only while there is no
// CLAUDE.md, and for one such file being a link to another.
func (u *setup) instructionFile(c client) string {
	file := c.instructions
	if c.name == "claude" && !u.files.Exists(file) && u.files.Exists(sharedInstructions) {
		file = sharedInstructions
	}
	if target, err := u.files.Resolve(file); err == nil && path.Ext(target) == ".md" {
		return target
	}
	return file
}

func (u *setup) sharedWithOthers(leaving []string) (paths []string) {
	for _, c := range clients {
		hooks, _ := u.files.ReadStart(c.hookFile, maxSettingsFile)
		if !slices.Contains(leaving, c.name) && strings.Contains(string(hooks), c.hookCommandPrefix()) {
			changes, _ := u.changesFor(c)
			for _, change := range changes {
				paths = append(paths, change.path)
			}
		}
	}
	return paths
}

func (u *setup) apply(file string, edit func(string) (string, error)) error {
	refuse := func(err error) error {
		return fault.Usage("agent-file", "cannot edit %s, so nothing was changed: %w", file, err).Hint("mend or move that file, then repeat the command")
	}
	if _, read := u.before[file]; !read {
		data, err := u.files.Read(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refuse(err)
		}
		u.paths = append(u.paths, file)
		u.before[file] = original{Existed: err == nil, Content: data}
		u.after[file] = string(data)
	}
	edited, err := edit(u.after[file])
	if err == nil && edited != u.after[file] {
		err = u.files.CheckWritable(file)
		if strings.ContainsRune(edited, 0) {
			err = errors.New("it is not UTF-8 text")
		}
	}
	u.after[file] = edited
	if err != nil {
		return refuse(err)
	}
	return nil
}

// write stores the edits. On removal, a file that nobody has touched since set-up
// gets its original bytes back.
func (u *setup) write(removing bool) error {
	originals, _ := local.Load[map[string]original](u.workspace.WorktreeDir, originalsFile)
	if originals == nil {
		originals = make(map[string]original)
	}
	for _, file := range u.paths {
		before := u.before[file]
		content := u.after[file]
		if content == string(before.Content) {
			continue
		}
		first := originals[file]
		untouched := originals[file].Became == record.Digest(string(before.Content))
		exists := content != ""
		switch {
		case removing && untouched && !strings.Contains(string(first.Content), "git session hook"):
			content = string(first.Content)
			exists = first.Existed
			delete(originals, file)
		case removing:
			delete(originals, file)
		case untouched:
			originals[file] = original{first.Existed, first.Content, record.Digest(content)}
		case !strings.Contains(string(before.Content), "git-session:") && !strings.Contains(string(before.Content), strings.TrimSpace(skillMarker)):
			originals[file] = original{before.Existed, before.Content, record.Digest(content)}
		}
		if err := u.store(file, content, exists); err != nil {
			return err
		}
	}
	return local.Save(u.workspace.WorktreeDir, originalsFile, originals)
}

func (u *setup) store(file, content string, exists bool) error {
	if exists {
		return u.files.WriteDurably(file, []byte(content))
	}
	err := u.files.Remove(file)
	for dir := path.Dir(file); dir != "." && u.files.RemoveIfEmpty(dir); {
		dir = path.Dir(dir)
	}
	return err
}
