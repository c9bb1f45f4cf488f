package config

import (
	"cmp"
	"slices"
	"strings"

	"git-session/gitnotes/git"
)

// Remotes says where a branch's work is read from and pushed to. Only the user's
// own git config counts, so a cloned repository cannot redirect anything. The
// names are empty if there is no such remote.
type Remotes struct {
	All   []string
	Fetch string // the branch's upstream, else origin
	Push  string // of the branch
	Notes string // where notes are pushed
}

// RemotesFor follows git's own rules for a branch, which may be empty.
func RemotesFor(settings git.Config, branch string) Remotes {
	r := Remotes{All: slices.DeleteFunc(settings.Subsections("remote"), func(name string) bool {
		return settings.Get("remote."+name+".url") == "" || strings.HasPrefix(name, "-")
	})}
	first := func(names ...string) string {
		if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(r.All, name) }); i >= 0 {
			return names[i]
		}
		return ""
	}
	chosen := settings.Get("session.remote")
	r.Fetch = first(settings.Get("branch."+branch+".remote"), "origin", chosen)
	if len(r.All) == 1 {
		r.Fetch = r.All[0]
	}
	r.Push = first(settings.Get("branch."+branch+".pushremote"), settings.Get("remote.pushdefault"), r.Fetch)
	r.Notes = cmp.Or(chosen, r.Push)
	return r
}

// NotesSources returns the remotes whose notes are read. A fork reads its
// upstream's as well as its own, unless session.remote names the one place.
func (r Remotes) NotesSources(settings git.Config) []string {
	sources := []string{r.Notes}
	if settings.Get("session.remote") == "" {
		sources = append(sources, r.Fetch)
		if slices.Contains(r.All, "upstream") && r.Fetch != "upstream" {
			sources = append(sources, "upstream")
		}
	}
	return slices.DeleteFunc(slices.Compact(sources), func(name string) bool { return name == "" })
}
