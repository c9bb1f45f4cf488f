package task

import (
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/record"
)

// Files is a set of files, against which records are judged.
type Files interface {
	// Blob returns the id of a file's content, or "" if it is absent.
	Blob(path string) string
	// Fingerprint identifies the files that match paths, or all if there are
	// none, leaving out those listed in without.
	Fingerprint(paths []string, without []record.File) string
}

// History is what a [Judge] can see of the repository: the code, and how it came to be.
// What cannot be read gives a zero value, and sets Err.
type History interface {
	Files
	// PathOf returns the only file that has this content, or "".
	PathOf(blob string) string
	// Lines returns a file's lines. The path, which may be empty, only helps to find them.
	Lines(file record.File) Lines
	// Commits returns the latest commits with their edits, newest first, and further back
	// if that is needed to reach a time. Uncommitted edits come first, as a commit with no id.
	Commits(reach time.Time) []Commit
	// Uncommitted returns only those edits.
	Uncommitted() Commit
	// Places returns where work may be other than here, those named like a branch first.
	Places(branch string) []Place
	// BlobAt is Blob for a place.
	BlobAt(place Place, path string) string
	// InNoBranch returns those of the commits that no branch holds.
	InNoBranch(commits []string) []string
	// PathOfWorktree returns where another worktree of this clone is, by our id for it, or "".
	PathOfWorktree(id string) string
	// Covers returns a test for the files that any of the checks has seen.
	Covers(checks Verdicts) func(path string) bool
	// WroteHere reports whether a record was written in this clone.
	WroteHere(r *record.Record) bool
	Err() error
}

// A PlaceKind says how work is brought back from a place.
type PlaceKind int

// The kinds of place. The zero value is an unknown one.
const (
	OnBranch PlaceKind = iota + 1
	OnRemote
	InStash
	InSnapshot
	InWorktree // another of this clone, uncommitted
	Carried
)

// A Place is somewhere that holds files.
type Place struct {
	Kind PlaceKind
	// Name is as the user would type it, and ID as the History knows it.
	Name, ID string
}

func (p Place) String() string {
	switch p.Kind {
	case OnBranch, OnRemote:
		return "its change is on " + p.Name
	case InStash:
		return "its change is in " + p.Name
	case InSnapshot:
		return "its change is in a snapshot"
	case InWorktree:
		return "its change is in the worktree " + p.Name
	case Carried:
		return "its change was carried from " + p.Name
	}
	return "it is not known where its change is"
}

// Fix returns what brings the reader and the work together. It is nothing for an unknown place.
func (p Place) Fix() fix.Fix {
	switch p.Kind {
	case OnBranch:
		return fix.Git("switch", p.Name)
	case OnRemote:
		return fix.Git("merge", p.Name)
	case InStash:
		return fix.Git("stash", "pop", p.Name)
	case InSnapshot:
		return fix.Session("restore", p.Name)
	case InWorktree:
		return fix.Run("cd", p.Name)
	case Carried:
		return fix.Session("start", "--restore")
	}
	return fix.Fix{}
}

// IsBranch reports whether the place is a branch of this name, here or on a remote.
func (p Place) IsBranch(name string) bool {
	return p.Kind == OnBranch && p.Name == name || p.Kind == OnRemote && strings.HasSuffix(p.Name, "/"+name)
}

// NoHistory stands for code that is not at hand: it has no files, and no result is for it.
type NoHistory struct{}

var _ History = NoHistory{}

//revive:disable:exported These implement History.

func (NoHistory) Blob(string) string                         { return "" }
func (NoHistory) Fingerprint([]string, []record.File) string { return "unavailable" }
func (NoHistory) PathOf(string) string                       { return "" }
func (NoHistory) Lines(record.File) Lines                    { return Lines{Unreadable: true} }
func (NoHistory) Commits(time.Time) []Commit                 { return nil }
func (NoHistory) Uncommitted() Commit                        { return Commit{} }
func (NoHistory) Places(string) []Place                      { return nil }
func (NoHistory) BlobAt(Place, string) string                { return "" }
func (NoHistory) InNoBranch([]string) []string               { return nil }
func (NoHistory) PathOfWorktree(string) string               { return "" }
func (NoHistory) Covers(Verdicts) func(string) bool          { return func(string) bool { return false } }
func (NoHistory) WroteHere(*record.Record) bool              { return false }
func (NoHistory) Err() error                                 { return nil }
