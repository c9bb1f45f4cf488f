package agent

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
)

const agentStep = "agent"

// A setup is the wiring of agents in one place: a work tree, or the user's home.
type setup struct {
	edits
	render func(template string) (string, error)
	// checks are the approved ones.
	checks []task.Check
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
	var instructions string
	var err error
	if c.hookFile != "" {
		changes = append(changes, c.hooksChange(), c.permissionsChange())
	}
	changes = append(changes, c.mcpChange(u.checks))
	if c.instructions != "" {
		instructions, err = u.render("instructions")
		changes = append(changes, blockChange(c.instructions, "<!-- git-session:agents:begin -->", "<!-- git-session:agents:end -->", instructions))
	}
	for _, skill := range []string{"start", "end", "council"} {
		body, renderErr := u.render("skill-" + skill)
		changes = append(changes, skillChange(path.Join(c.skillDir, "session-"+skill, "SKILL.md"), body))
		err = cmp.Or(err, renderErr)
	}
	return changes, err
}

// add makes the changes, and says where.
func (u *setup) add(c client, changes []change) ([]report.Line, error) {
	var places []string
	for _, change := range changes {
		if _, err := u.apply(change.path, change.add); err != nil {
			return nil, err
		}
		if strings.HasPrefix(change.path, c.skillDir) {
			places = append(places, c.skillDir+"/")
		} else {
			places = append(places, change.path)
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	line := report.OK(agentStep, "%s: %s", c.name, strings.Join(slices.Compact(places), ", "))
	return []report.Line{line.Hint("in " + c.name + ": " + c.approval)}, nil
}

// remove undoes the set-up of the named agents, or of all if none is named. What another
// installed agent shares with them stays. Forms gives the ways in which one may be set up here.
func (u *setup) remove(typed []string, forms func(client) []client) (lines []report.Line, err error) {
	names := canonical(typed)
	if len(typed) == 0 {
		names = append(Names(), "other")
	}
	shared := u.sharedWithOthers(names, forms)
	for _, name := range names {
		line := report.Skip(agentStep, "%s: nothing of its own was set up", name)
		for _, c := range forms(clientNamed(name)) {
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

func (u *setup) removeClient(c client, shared []string) (isRemoved bool, err error) {
	changes, err := u.changesFor(c)
	for _, change := range changes {
		if target, _ := u.target(change.path); err == nil && !slices.Contains(shared, cmp.Or(target, change.path)) {
			var isChanged bool
			isChanged, err = u.apply(change.path, change.remove)
			isRemoved = isRemoved || isChanged
		}
	}
	return isRemoved, err
}

func (u *setup) sharedWithOthers(leaving []string, forms func(client) []client) (paths []string) {
	for _, name := range slices.DeleteFunc(Names(), func(name string) bool { return slices.Contains(leaving, name) }) {
		for _, c := range forms(clientNamed(name)) {
			if hooks, _ := u.read(c.hookFile); !strings.Contains(string(hooks), c.hookCommandPrefix()) {
				continue
			}
			changes, _ := u.changesFor(c) // the paths are known even if a template fails
			for _, change := range changes {
				target, _ := u.target(change.path)
				paths = append(paths, cmp.Or(target, change.path))
			}
		}
	}
	return paths
}
