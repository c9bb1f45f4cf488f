package install

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/store"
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
	// variables are those that the approved checks read.
	variables []string
	// Lines say what it does.
	Lines []report.Line
}

func newProjectSetup(w *workspace.Workspace) *ProjectSetup {
	p := &ProjectSetup{workspace: w}
	p.Target = w.Files.Target
	p.Read = w.Files.Read
	p.render = func(template string) (string, error) { return w.Templates.Render(template, struct{}{}) }
	return p
}

// Plan adds hooks, the MCP server, skills and instructions for the named agents. It
// upgrades what an older release set up, and a second time changes nothing. In private, it
// leaves alone every file in which git would show a change.
func Plan(ctx context.Context, w *workspace.Workspace, names []string, isPrivate bool) (*ProjectSetup, error) {
	p := newProjectSetup(w)
	for _, check := range w.Settings().Checks {
		if check.Origin == "" || w.Trust.Allows(check.Command) {
			p.variables = append(p.variables, shell.Parse(check.Command).Variables()...)
		}
	}
	var permissions []report.Line
	for _, name := range canonical(names) {
		c := p.forms(name)[0]
		if isPrivate {
			c = p.forms(name)[1]
		}
		changes, err := p.changesFor(c)
		var visible []string
		if isPrivate && err == nil {
			visible, err = p.visible(ctx, changes)
		}
		if err != nil {
			return nil, err
		}
		if isPrivate && !isPersonal(c.Instructions) && !w.Files.Exists(c.Instructions) {
			// Once excluded, what the user adds to it would be hidden, and a pull could overwrite it.
			changes = slices.DeleteFunc(changes, func(change configfile.Change) bool { return change.Path == c.Instructions })
		}
		added, err := p.add(c, slices.DeleteFunc(changes, func(change configfile.Change) bool { return slices.Contains(visible, change.Path) }))
		if err != nil {
			return nil, err
		}
		p.Lines = append(p.Lines, added...)
		if len(visible) > 0 {
			p.Lines = append(p.Lines, report.Skip(agentStep, "%s: left alone, since git would show the change: %s", name, text.List(visible)).
				Hint("git session init --global --agent "+text.Quote(name)))
		}
		if !slices.Contains(visible, c.Hooks.Path) {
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
func (p *ProjectSetup) forms(name string) (forms []wiring) {
	files := p.workspace.Files
	for _, isPrivate := range []bool{false, true} {
		form := wire(name, client.Scope{IsPrivate: isPrivate, Exists: files.Exists, Variables: p.variables})
		if target, err := files.Target(form.Instructions); err == nil {
			form.Instructions = target
		}
		forms = append(forms, form)
	}
	return forms
}

// visible returns the paths that cannot be hidden from git, or that it shows already as someone else's.
func (p *ProjectSetup) visible(ctx context.Context, changes []configfile.Change) (paths []string, err error) {
	w := p.workspace
	made := loadOriginals(w.WorktreeDir).made()
	for _, change := range changes {
		target, _ := w.Files.Target(change.Path)
		target = cmp.Or(target, change.Path)
		canExclude, err := w.Tree.CanExclude(ctx, target)
		isHidden := !w.Files.Exists(target) || slices.Contains(made, target)
		if !isHidden && err == nil {
			isHidden, err = w.Tree.IsIgnored(ctx, target)
		}
		if err != nil {
			return nil, err
		}
		if !canExclude || !isHidden {
			paths = append(paths, change.Path)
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
	for _, file := range p.Changed() {
		if file.Before == "" {
			if file.After, err = p.workspace.Tree.AsCheckedOut(ctx, file.Path, file.After); err != nil {
				return err
			}
		}
		first := known[file.Path]
		isUntouched := first.Became == record.Digest(file.Before)
		exists := file.After != ""
		switch {
		case p.isRemoving && isUntouched && !strings.Contains(string(first.Content), "git session hook"):
			file.After = string(first.Content)
			exists = first.Existed
			delete(known, file.Path)
		case p.isRemoving:
			delete(known, file.Path)
		case isUntouched:
			known[file.Path] = original{first.Existed, first.Content, record.Digest(file.After)}
		case !strings.Contains(file.Before, "git-session:") && !strings.Contains(file.Before, configfile.SkillMarker):
			known[file.Path] = original{file.Existed, []byte(file.Before), record.Digest(file.After)}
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

func (p *ProjectSetup) store(file *configfile.Edit, exists bool) error {
	files := p.workspace.Files
	if exists {
		return files.WriteDurably(file.Path, []byte(file.After))
	}
	err := files.Remove(file.Path)
	for dir := path.Dir(file.Path); dir != "." && files.RemoveIfEmpty(dir); {
		dir = path.Dir(dir)
	}
	return err
}

// Outdated names the agents whose hooks an older release set up here.
func Outdated(w *workspace.Workspace) (lines []report.Line) {
	for _, c := range registry.All {
		hooks := c.Setup(client.Scope{}).Hooks
		data, _ := w.Files.ReadStart(hooks.Path, configfile.MaxSize) // most clients have none here
		content := string(data)
		if !strings.Contains(content, client.HookPrefix(c.Name)) {
			continue
		}
		if upgraded, err := hooks.Add(content); err == nil && upgraded != content {
			lines = append(lines, report.Skip(agentStep, "the set-up of %s is out of date", c.Name).Hint("git session init --agent "+c.Name))
		}
	}
	return lines
}
