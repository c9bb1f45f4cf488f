package config

import (
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

// The settings that make a policy.
const (
	PrivateKey       = "session.private"
	TrailersKey      = "session.trailers"
	CommitHandoffKey = "session.commitHandoff"
)

// A Mode names a policy for the user.
type Mode string

// The modes.
const (
	Shared    Mode = "shared"
	NotesOnly Mode = "notes-only"
	Private   Mode = "private" // nothing is published, but for notes that go to session.remote
)

// A Policy is what git-session may commit and push. It is the one place where the settings that
// limit that are weighed against each other.
type Policy struct {
	Mode Mode
	// IsJujutsu says that another tool makes the commits in this work tree.
	IsJujutsu bool

	Trailers      bool
	CommitHandoff bool
	// BranchStays and NotesStay are the reasons for pushing neither, or empty.
	BranchStays, NotesStay string
}

// IsQuiet reports whether nothing of ours may show in a commit or in git status.
func (p Policy) IsQuiet() bool { return p.Mode != Shared }

// IsPrivate reports whether the project is to see nothing of ours.
func (p Policy) IsPrivate() bool { return p.Mode == Private }

// isPrivate reads the user's own config alone. A value that is no boolean counts as true,
// since a typing error must not publish anything.
func isPrivate(settings git.Config) bool {
	value, isSet := settings.Lookup(PrivateKey)
	isOn, isValid := git.ParseBool(value)
	if !isValid {
		return true
	}
	return isSet && isOn
}

func (r *reader) policy(workTree *store.Dir) Policy {
	p := Policy{
		Mode:          Shared,
		IsJujutsu:     workTree.Exists(".jj/repo"),
		Trailers:      r.isOn(TrailersKey),
		CommitHandoff: r.isOn(CommitHandoffKey),
	}
	switch r.oneOf("session.push", "all", "notes", "none") {
	case "none":
		p.NotesStay = "session.push is none"
	case "notes":
		p.BranchStays = "session.push is notes"
	}
	if p.IsJujutsu {
		p.Trailers, p.CommitHandoff = false, false
		p.BranchStays = "that is left to jj git push"
	}
	if !p.Trailers && !p.CommitHandoff {
		p.Mode = NotesOnly
	}
	if isPrivate(r.own) {
		r.isOn(PrivateKey) // for the complaint about a bad value
		const why = "this clone is private"
		p.Mode, p.Trailers, p.CommitHandoff = Private, false, false
		p.BranchStays = why
		if chosenRemote(r.own) == "" {
			p.NotesStay = why
		}
	}
	return p
}
