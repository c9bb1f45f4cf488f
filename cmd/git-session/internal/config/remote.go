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
	Push  string // of the branch; it may be a URL
	Notes string // where notes are pushed
}

// RemotesFor follows git's own rules for a branch, which may be empty.
func RemotesFor(settings git.Config, branch string) Remotes {
	r := Remotes{All: slices.DeleteFunc(settings.Subsections("remote"), func(name string) bool {
		return settings.Get("remote."+name+".url") == "" || strings.HasPrefix(name, "-")
	})}
	first := func(names ...string) string {
		if i := slices.IndexFunc(names, r.IsNamed); i >= 0 {
			return names[i]
		}
		return ""
	}
	chosen := chosenRemote(settings)
	r.Fetch = first(settings.Get("branch."+branch+".remote"), "origin", chosen)
	if len(r.All) == 1 {
		r.Fetch = r.All[0]
	}
	home := first("origin", chosen)
	if len(r.All) == 1 {
		home = r.All[0]
	}
	r.Push = cmp.Or(settings.Get("branch."+branch+".pushremote"), settings.Get("remote.pushdefault"), namesakeRemote(settings, branch), home)
	// A bare URL is someone else's fork.
	r.Notes = cmp.Or(chosen, first(r.Push, home))
	if isPrivate(settings) {
		r.Notes = chosen
	}
	return r
}

// RemoteKey names the one remote for notes.
const RemoteKey = "session.remote"

// NoRemote is what a private clone has in RemoteKey, and means nothing here. The first release
// does not know session.private, and pushes no notes to a remote that does not exist.
const NoRemote = "(private)"

func chosenRemote(settings git.Config) string {
	for _, name := range slices.Backward(settings.All(RemoteKey)) {
		if name != NoRemote {
			return name
		}
	}
	return ""
}

// namesakeRemote returns the upstream's remote, if git would push there and the branch
// has the same name there.
func namesakeRemote(settings git.Config, branch string) string {
	remote := settings.Get("branch." + branch + ".remote")
	if remote == "." || settings.Get("branch."+branch+".merge") != "refs/heads/"+branch || settings.Get("push.default") == "nothing" {
		return ""
	}
	return remote
}

// IsNamed reports whether a place to push to is a remote of this clone, and not a URL.
func (r Remotes) IsNamed(remote string) bool { return slices.Contains(r.All, remote) }

// PushURLs returns where the pushes to a remote go, as git-config(1) has it.
func PushURLs(settings git.Config, remote string) []string {
	if urls := settings.All("remote." + remote + ".pushurl"); len(urls) > 0 {
		return urls
	}
	urls := settings.All("remote." + remote + ".url")
	for i, url := range urls {
		longest := 0
		for _, base := range settings.Subsections("url") {
			for _, prefix := range settings.All("url." + base + ".pushinsteadof") {
				if rest, ok := strings.CutPrefix(url, prefix); ok && len(prefix) > longest {
					longest = len(prefix)
					urls[i] = base + rest
				}
			}
		}
	}
	return urls
}

// Diversion returns the refspec, if any, that sends a branch elsewhere than to its own
// name, as Gerrit's does.
func Diversion(settings git.Config, remote, branch string) string {
	for _, refspec := range settings.All("remote." + remote + ".push") {
		from, to, hasTarget := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		from = strings.TrimPrefix(from, "refs/heads/")
		prefix, isPattern := strings.CutSuffix(from, "*")
		rest, matches := strings.CutPrefix(branch, prefix)
		applies := from == "HEAD" || from == branch || isPattern && matches
		if hasTarget && applies && strings.TrimPrefix(strings.Replace(to, "*", rest, 1), "refs/heads/") != branch {
			return refspec
		}
	}
	return ""
}

// NotesSources returns the remotes whose notes are read. A fork reads its
// upstream's as well as its own, unless session.remote names the one place.
func (r Remotes) NotesSources(settings git.Config) []string {
	sources := []string{r.Notes}
	if chosenRemote(settings) == "" {
		sources = append(sources, r.Fetch)
		if r.IsNamed("upstream") && r.Fetch != "upstream" {
			sources = append(sources, "upstream")
		}
	}
	return slices.DeleteFunc(slices.Compact(sources), func(name string) bool { return name == "" })
}
