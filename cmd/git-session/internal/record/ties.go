package record

import (
	"path"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// MaxNear is the most files that may be changing for a record that names none to be tied to them.
const MaxNear = 5

// Named returns the paths that a lesson names: as its files, as its evidence or, if it has no
// files, as words of its text that could be paths. The first release bound none.
func (r *Record) Named() []string {
	const maxNamed = 40
	paths := Paths(r.Files)
	for _, e := range r.Evidence {
		if e.Kind == ByFile && (r.Source == nil || e.Ref != r.Source.Path) { // an imported file is only where it was said
			paths = append(paths, e.Ref)
		}
	}
	if len(r.Files) == 0 {
		text.NamedPaths(r.Text, func(word string) bool {
			paths = append(paths, path.Clean(word))
			return len(paths) > 10*maxNamed
		})
	}
	return list.First(Distinct(paths), maxNamed)
}

// Ties returns all the paths that a lesson is tied to.
func (r *Record) Ties() []string { return Distinct(r.Named(), r.Near) }
