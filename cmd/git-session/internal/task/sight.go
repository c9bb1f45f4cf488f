package task

import (
	"time"

	"git-session/cmd/git-session/internal/record"
)

// Code is a set of files, against which records are judged.
type Code interface {
	// Blob returns the id of a file's content, or "" if it is absent.
	Blob(path string) string
	// Fingerprint identifies the files that match paths, or all if there are
	// none, leaving out those listed in without.
	Fingerprint(paths []string, without []record.File) string
}

// Sight is what a [Judge] can see of the repository: the code, and how it came to be.
// What cannot be read gives a zero value, and sets Err.
type Sight interface {
	Code
	// PathOf returns the only file that has this content, or "".
	PathOf(blob string) string
	// Lines returns a file's lines. The path, which may be empty, only helps to find them.
	Lines(file record.File) Lines
	// History returns the latest commits with their edits, newest first, and further back
	// if that is needed to reach a time. Uncommitted edits come first, as a commit with no id.
	History(reach time.Time) []Commit
	// Uncommitted returns only those edits.
	Uncommitted() Commit
	// Places returns where work may be other than here, those named like a branch first.
	Places(branch string) []Place
	// BlobAt is Blob for a place.
	BlobAt(place Place, path string) string
	// InNoBranch returns those of the commits that no branch holds.
	InNoBranch(commits []string) []string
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
	Carried
)

// A Place is somewhere that holds files.
type Place struct {
	Kind PlaceKind
	// Name is as the user would type it, and ID as the Sight knows it.
	Name, ID string
}
