package task

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// A past is some history, indexed by file.
type past struct {
	commits []Commit
	places  map[string]int // of each commit in commits
	byPath  map[string][]pastEdit
}

// A pastEdit is an edit with the place of its commit, in which 0 is the newest.
type pastEdit struct {
	Edit
	place int
}

func newPast(commits []Commit) *past {
	p := &past{commits: commits, places: make(map[string]int), byPath: make(map[string][]pastEdit)}
	for place, c := range commits {
		p.places[c.ID] = place
		for _, edit := range c.Edits {
			p.byPath[edit.Path] = append(p.byPath[edit.Path], pastEdit{edit, place})
		}
	}
	return p
}

// isAfter reports whether the commit in a place was made after a record: by their order
// if the record's commit is still there, and else by the time.
func (p *past) isAfter(place int, r *record.Record) bool {
	if then, found := p.places[r.Commit]; found && r.Commit != "" {
		return place < then
	}
	return p.commits[place].ID == "" || !p.commits[place].At.Before(r.At)
}

// editsAfter returns the edits of a file since a record, newest first.
func (p *past) editsAfter(path string, r *record.Record) []pastEdit {
	return slices.DeleteFunc(slices.Clone(p.byPath[path]), func(e pastEdit) bool { return !p.isAfter(e.place, r) })
}

// madeAfter returns the latest files that were created since a record.
func (p *past) madeAfter(r *record.Record) (paths []string) {
	const maxFiles = 300
	for place, c := range p.commits {
		if !p.isAfter(place, r) || len(paths) >= maxFiles {
			break
		}
		for _, edit := range c.Edits {
			if edit.Old == "" && !slices.Contains(paths, edit.Path) && len(paths) < maxFiles {
				paths = append(paths, edit.Path)
			}
		}
	}
	return paths
}

// A Fate is what became of a file that is no longer where it was.
type Fate struct {
	Path string
	// To is its present name, or empty if it was deleted.
	To string
}

// fate follows a file through renames. It is not known if the history shows no removal,
// as for a file of another branch.
func (p *past) fate(path string, code Files) (fate Fate, known bool) {
	fate = Fate{Path: path, To: path}
	for newerThan := len(p.commits); fate.To != "" && code.Blob(fate.To) == ""; {
		edits := p.byPath[fate.To]
		if len(edits) == 0 || edits[0].New != "" || edits[0].place >= newerThan {
			return Fate{Path: path}, known
		}
		known = true
		fate.To = edits[0].To
		newerThan = edits[0].place
	}
	return fate, known
}

// folderFate is fate for a folder. It has moved if its files have, under the same names.
func (p *past) folderFate(folder string, code Files) (Fate, bool) {
	for _, c := range p.commits {
		for _, edit := range c.Edits {
			if name, inside := strings.CutPrefix(edit.Path, folder+"/"); inside && edit.New == "" {
				file, _ := p.fate(edit.Path, code)
				if to, moved := strings.CutSuffix(file.To, "/"+name); moved {
					return Fate{Path: folder, To: to}, true
				}
				return Fate{Path: folder}, true
			}
		}
	}
	return Fate{}, false
}

func (f Fate) String() string {
	if f.To == "" {
		return f.Path + " was deleted"
	}
	return f.Path + " was renamed to " + f.To
}
