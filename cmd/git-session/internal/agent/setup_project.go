package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// An original is a file before set-up, and the digest of what set-up made of it.
type original struct {
	Existed bool   `json:"existed"`
	Content []byte `json:"content"`
	Became  string `json:"became"`
}

// originals are by path.
type originals map[string]original

// A ProjectSetup is a change to the agents' files of a work tree, ready to be written.
type ProjectSetup struct {
	setup
	workspace  *workspace.Workspace
	isRemoving bool
	// Lines say what it does.
	Lines []report.Line
}

func newProjectSetup(w *workspace.Workspace) *ProjectSetup {
	p := &ProjectSetup{workspace: w}
	p.target = w.Files.Target
	p.read = w.Files.Read
	p.render = func(template string) (string, error) { return w.Templates.Render(template, struct{}{}) }
	return p
}

// PlanInstall adds hooks, the MCP server, skills and instructions for the named agents. It
// upgrades what an older release set up, and a second time changes nothing. In private, it
// leaves alone every file in which git would show a change.
func PlanInstall(ctx context.Context, w *workspace.Workspace, names []string, isPrivate bool) (*ProjectSetup, error) {
	p := newProjectSetup(w)
	p.checks = slices.DeleteFunc(slices.Clone(w.Settings().Checks), func(c task.Check) bool { return c.Origin != "" && !w.Trust.Allows(c.Command) })
	var permissions []report.Line
	for _, name := range canonical(names) {
		c := p.forms(clientNamed(name))[0]
		if isPrivate {
			c = p.forms(clientNamed(name))[1]
		}
		changes, err := p.changesFor(c)
		var visible []string
		if isPrivate && err == nil {
			visible, err = p.visible(ctx, changes)
		}
		if err != nil {
			return nil, err
		}
		if isPrivate && !isPersonal(c.instructions) && !w.Files.Exists(c.instructions) {
			// Once excluded, what the user adds to it would be hidden, and a pull could overwrite it.
			changes = slices.DeleteFunc(changes, func(change change) bool { return change.path == c.instructions })
		}
		added, err := p.add(c, slices.DeleteFunc(changes, func(change change) bool { return slices.Contains(visible, change.path) }))
		if err != nil {
			return nil, err
		}
		p.Lines = append(p.Lines, added...)
		if len(visible) > 0 {
			p.Lines = append(p.Lines, report.Skip(agentStep, "%s: left alone, since git would show the change: %s", name, text.List(visible)).
				Hint("git session init --global --agent "+text.Quote(name)))
		}
		if !slices.Contains(visible, c.hookFile) {
			permissions = append(permissions, c.permissionLine())
		}
	}
	p.Lines = append(p.Lines, permissions...)
	return p, nil
}

// PlanRemoval undoes the set-up of the named agents, or of all if none is named.
func PlanRemoval(w *workspace.Workspace, names []string) (p *ProjectSetup, err error) {
	p = newProjectSetup(w)
	p.isRemoving = true
	p.Lines, err = p.remove(names, p.forms)
	return p, err
}

// forms returns a client as it is set up for a team, and as in private.
func (p *ProjectSetup) forms(c client) []client {
	forms := []client{c, c.inPrivate()}
	files := p.workspace.Files
	for i := range forms {
		// Claude reads AGENTS.md only while it has no file of its own.
		if c.name == "claude" && !files.Exists(c.instructions) && !files.Exists(forms[i].instructions) && files.Exists(sharedInstructions) {
			forms[i].instructions = sharedInstructions
		}
		if target, err := files.Target(forms[i].instructions); err == nil {
			forms[i].instructions = target
		}
	}
	return forms
}

// visible returns the paths that cannot be hidden from git, or that it shows already as someone else's.
func (p *ProjectSetup) visible(ctx context.Context, changes []change) (paths []string, err error) {
	w := p.workspace
	made := loadOriginals(w.WorktreeDir).made()
	for _, change := range changes {
		target, _ := w.Files.Target(change.path)
		target = cmp.Or(target, change.path)
		canExclude, err := w.Tree.CanExclude(ctx, target)
		isHidden := !w.Files.Exists(target) || slices.Contains(made, target)
		if !isHidden && err == nil {
			isHidden, err = w.Tree.IsIgnored(ctx, target)
		}
		if err != nil {
			return nil, err
		}
		if !canExclude || !isHidden {
			paths = append(paths, change.path)
		}
	}
	return record.Distinct(paths), nil
}

func loadOriginals(dir *store.Dir) originals {
	known := make(originals)
	saved, _ := store.ReadJSON[originals](dir, store.AgentFiles) // without them, removal edits the files
	maps.Copy(known, saved)
	return known
}

// made returns the files that set-up created.
func (o originals) made() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(file string) bool { return o[file].Existed })
}

// Write stores the edits. On removal, a file that nobody has touched since set-up gets its
// original bytes back.
func (p *ProjectSetup) Write(ctx context.Context) (err error) {
	known := loadOriginals(p.workspace.WorktreeDir)
	for _, file := range p.changed() {
		if file.before == "" {
			if file.after, err = p.workspace.Tree.AsCheckedOut(ctx, file.path, file.after); err != nil {
				return err
			}
		}
		first := known[file.path]
		isUntouched := first.Became == record.Digest(file.before)
		exists := file.after != ""
		switch {
		case p.isRemoving && isUntouched && !strings.Contains(string(first.Content), "git session hook"):
			file.after = string(first.Content)
			exists = first.Existed
			delete(known, file.path)
		case p.isRemoving:
			delete(known, file.path)
		case isUntouched:
			known[file.path] = original{first.Existed, first.Content, record.Digest(file.after)}
		case !strings.Contains(file.before, "git-session:") && !strings.Contains(file.before, skillMarker):
			known[file.path] = original{file.existed, []byte(file.before), record.Digest(file.after)}
		}
		if err := p.store(file, exists); err != nil {
			return err
		}
	}
	data, err := json.Marshal(known)
	if err != nil {
		return err
	}
	return p.workspace.WorktreeDir.WriteDurably(store.AgentFiles, data)
}

func (p *ProjectSetup) store(file *edit, exists bool) error {
	files := p.workspace.Files
	if exists {
		return files.WriteDurably(file.path, []byte(file.after))
	}
	err := files.Remove(file.path)
	for dir := path.Dir(file.path); dir != "." && files.RemoveIfEmpty(dir); {
		dir = path.Dir(dir)
	}
	return err
}
