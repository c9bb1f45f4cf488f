package workspace

import (
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/templates"
)

// overrideDir is where a repository keeps its own templates.
const overrideDir = ".gitsession.d"

func overridePath(name string) string { return overrideDir + "/" + name + ".tmpl" }

// Templates renders each template: the repository's own if it is approved and works,
// else the built-in one.
type Templates struct {
	files *store.Dir
	trust config.Trust
	warn  func(message string)
	// overrides holds nil for a name that is known to have none in use.
	overrides map[string]*templates.Template
}

func newTemplates(files *store.Dir, trust config.Trust, warn func(string)) *Templates {
	return &Templates{files: files, trust: trust, warn: warn, overrides: make(map[string]*templates.Template)}
}

// Render executes a template on the JSON form of data.
func (t *Templates) Render(name string, data any) (string, error) {
	if t.IsOverridden(name) {
		out, err := t.overrides[name].Render(data)
		if err == nil {
			return text.Clean(out), nil
		}
		t.warnOfBroken(err)
		t.overrides[name] = nil
	}
	return RenderBuiltIn(name, data)
}

// RenderBuiltIn is Render for a result that belongs to no one repository.
func RenderBuiltIn(name string, data any) (string, error) {
	builtIn, err := templates.BuiltIn(name)
	if err != nil {
		return "", err
	}
	out, err := builtIn.Render(data)
	return text.Clean(out), err
}

// IsOverridden reports whether the repository's own template is in use.
func (t *Templates) IsOverridden(name string) bool {
	if _, chosen := t.overrides[name]; !chosen {
		t.overrides[name] = t.parseOverride(name)
	}
	return t.overrides[name] != nil
}

func (t *Templates) parseOverride(name string) *templates.Template {
	source := t.Approval(name).Text
	if source == "" || !t.trust.Allows(source) {
		return nil
	}
	custom, err := templates.ParseAs(name, overridePath(name), source)
	if err != nil {
		t.warnOfBroken(err)
	}
	return custom
}

func (t *Templates) warnOfBroken(err error) {
	t.warn("using the built-in template, since this one is broken: " + strings.TrimPrefix(err.Error(), "template: "))
}

// Approval returns what the repository's own template needs. Its text is empty if
// there is none.
func (t *Templates) Approval(name string) config.Approval {
	approval := config.Approval{What: "template " + name, Origin: overridePath(name), IsTemplate: true}
	if data, err := t.files.ReadStart(approval.Origin, MaxText); err == nil {
		approval.Text, _ = text.Decode(data, name)
	}
	return approval
}

func (t *Templates) approvals() (approvals []config.Approval) {
	if t.files.Exists(overrideDir) {
		for _, name := range templates.Names() {
			approvals = append(approvals, t.Approval(name))
		}
	}
	return approvals
}

// Note renders a record for the note on its commit.
func (t *Templates) Note(r *record.Record) string {
	if r.Kind == journal.Damaged || r.Kind == journal.Newer {
		return ""
	}
	out, err := t.Render("note", entry.Whole(r, r.At))
	if err != nil {
		t.warn(err.Error())
	}
	return strings.TrimRight(out, " \n")
}
