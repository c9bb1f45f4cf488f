package workspace

import (
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/store"
)

// A HandoffPlace is where a handoff file is kept.
type HandoffPlace struct {
	Dir  *store.Dir
	Path string
	// Name is the path as the user is told it.
	Name string
}

// HandoffPlaces returns the usual place of a task's handoff file, and the one under the git
// directory.
func HandoffPlaces(w *Workspace, taskName string) (inTree, aside HandoffPlace) {
	file := w.Settings().HandoffPath(taskName)
	inTree = HandoffPlace{Dir: w.Files, Path: file, Name: file}
	aside = HandoffPlace{Dir: w.WorktreeDir, Path: "handoff/" + file}
	aside.Name = strings.TrimPrefix(filepath.ToSlash(aside.Dir.Path(aside.Path)), filepath.ToSlash(w.Repo.WorkTree)+"/")
	return inTree, aside
}

// FindHandoff returns the place where a task's handoff file was last written.
func FindHandoff(w *Workspace, taskName string) HandoffPlace {
	inTree, aside := HandoffPlaces(w, taskName)
	if w.Policy().IsQuiet() && aside.Dir.Exists(aside.Path) {
		return aside
	}
	return inTree
}

// Read returns an empty document if there is no readable file.
func (p HandoffPlace) Read() handoff.Document {
	data, _ := p.Dir.ReadStart(p.Path, MaxFile)
	return handoff.Parse(string(data))
}

// ReadHandoffFile reads the file that [FindHandoff] finds.
func (w *Workspace) ReadHandoffFile(taskName string) handoff.Document {
	return FindHandoff(w, taskName).Read()
}
