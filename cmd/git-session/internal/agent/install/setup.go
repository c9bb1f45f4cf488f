// Package install wires coding agents to git-session, in a work tree or in the user's home.
package install

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
)

const agentStep = "agent"

// A setup is the wiring of agents in one place: a work tree, or the user's home.
type setup struct {
	configfile.Edits
	render func(template string) (string, error)
}

// A wiring is one client's set-up in one scope.
type wiring struct {
	Name string
	client.Setup
}

func wire(name string, scope client.Scope) wiring {
	return wiring{Name: name, Setup: registry.Named(name).Setup(scope)}
}

// permissionLine says what set-up has allowed.
func (c wiring) permissionLine() report.Line {
	if c.AllowsOnlyGlobally {
		return report.Skip("permissions", "%s: it asks before it records, since a project's list of allowed tools would replace your own", c.Name).
			Hint("git session init --global --agent " + c.Name)
	}
	if c.Allows == "" {
		return report.Skip("permissions", "%s: it asks before it records, unless you allow that in its own settings", c.Name)
	}
	return report.OK("permissions", "%s: allowed to record, to read and to run the configured checks unasked, through %s; "+
		"never end, trust, redact, once, brief or verify -- COMMAND", c.Name, c.Allows)
}

// canonical returns agents' names as the clients have them, each once.
func canonical(typed []string) []string {
	names := make([]string, len(typed))
	for i, name := range typed {
		names[i] = strings.ToLower(name)
	}
	return record.Distinct(names)
}

func (u *setup) changesFor(c wiring) ([]configfile.Change, error) {
	var changes []configfile.Change
	var instructions string
	var err error
	if c.Hooks.Path != "" {
		changes = append(changes, c.Hooks)
	}
	changes = append(changes, c.Others...)
	if c.Instructions != "" {
		instructions, err = u.render("instructions")
		changes = append(changes, configfile.Block(c.Instructions, "<!-- git-session:agents:begin -->", "<!-- git-session:agents:end -->", instructions))
	}
	for _, skill := range []string{"start", "end", "council"} {
		body, renderErr := u.render("skill-" + skill)
		changes = append(changes, configfile.Skill(path.Join(c.SkillDir, "session-"+skill, "SKILL.md"), body))
		err = cmp.Or(err, renderErr)
	}
	return changes, err
}

// add makes the changes, and says where.
func (u *setup) add(c wiring, changes []configfile.Change) ([]report.Line, error) {
	var places []string
	for _, change := range changes {
		if _, err := u.Apply(change.Path, change.Add); err != nil {
			return nil, err
		}
		if strings.HasPrefix(change.Path, c.SkillDir) {
			places = append(places, c.SkillDir+"/")
		} else {
			places = append(places, change.Path)
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	line := report.OK(agentStep, "%s: %s", c.Name, strings.Join(slices.Compact(places), ", "))
	return []report.Line{line.Hint("in " + c.Name + ": " + c.Approval)}, nil
}

// remove undoes the set-up of the named agents, or of all if none is named. What another
// installed agent shares with them stays. Forms gives the ways in which one may be set up here.
func (u *setup) remove(typed []string, forms func(name string) []wiring) (lines []report.Line, err error) {
	names := canonical(typed)
	if len(typed) == 0 {
		names = append(registry.Names(), "other")
	}
	shared := u.sharedWithOthers(names, forms)
	for _, name := range names {
		line := report.Skip(agentStep, "%s: nothing of its own was set up", name)
		for _, c := range forms(name) {
			isRemoved, err := u.removeClient(c, shared)
			if err != nil {
				return nil, err
			}
			if isRemoved {
				line = report.OK(agentStep, "%s: removed", name)
			}
		}
		lines = append(lines, line)
	}
	if len(typed) == 0 {
		return []report.Line{report.OK(agentStep, "removed the set-up of every agent")}, nil
	}
	return lines, nil
}

func (u *setup) removeClient(c wiring, shared []string) (isRemoved bool, err error) {
	changes, err := u.changesFor(c)
	for _, change := range changes {
		if target, _ := u.Target(change.Path); err == nil && !slices.Contains(shared, cmp.Or(target, change.Path)) {
			var isChanged bool
			isChanged, err = u.Apply(change.Path, change.Remove)
			isRemoved = isRemoved || isChanged
		}
	}
	return isRemoved, err
}

func (u *setup) sharedWithOthers(leaving []string, forms func(name string) []wiring) (paths []string) {
	for _, name := range slices.DeleteFunc(registry.Names(), func(name string) bool { return slices.Contains(leaving, name) }) {
		for _, c := range forms(name) {
			if hooks, _ := u.Read(c.Hooks.Path); !strings.Contains(string(hooks), client.HookPrefix(name)) {
				continue
			}
			changes, _ := u.changesFor(c) // the paths are known even if a template fails
			for _, change := range changes {
				target, _ := u.Target(change.Path)
				paths = append(paths, cmp.Or(target, change.Path))
			}
		}
	}
	return paths
}
