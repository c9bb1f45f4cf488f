package config

import (
	"git-session/cmd/git-session/internal/local"
	"git-session/gitnotes/git"
)

// The settings that make a footprint.
const (
	PrivateKey       = "session.private"
	TrailersKey      = "session.trailers"
	CommitHandoffKey = "session.commitHandoff"
)

// A Footprint is what git-session may leave in a project.
type Footprint struct {
	// IsPrivate says that nothing is published, but for notes that go to session.remote.
	IsPrivate bool
	// IsJujutsu says that another tool makes the commits in this work tree.
	IsJujutsu bool

	Trailers      bool
	CommitHandoff bool
}

// IsQuiet reports whether nothing of ours may show in a commit or in git status.
func (f Footprint) IsQuiet() bool { return !f.Trailers && !f.CommitHandoff }

// IsPrivate reads the user's own config alone. A value that is no boolean counts as true,
// since a typing error must not publish anything.
func IsPrivate(settings git.Config) bool {
	value, isSet := settings.Lookup(PrivateKey)
	isOn, isValid := git.ParseBool(value)
	return isSet && (isOn || !isValid)
}

func (r *reader) footprint(workTree *local.Dir) Footprint {
	f := Footprint{
		IsPrivate:     IsPrivate(r.own),
		IsJujutsu:     workTree.Exists(".jj/repo"),
		Trailers:      r.isOn(TrailersKey),
		CommitHandoff: r.isOn(CommitHandoffKey),
	}
	if f.IsPrivate {
		r.isOn(PrivateKey) // for the complaint about a bad value
	}
	if f.IsPrivate || f.IsJujutsu {
		f.Trailers = false
		f.CommitHandoff = false
	}
	return f
}
