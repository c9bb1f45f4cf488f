package handofffile

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/gitinfo"
	"git-session/cmd/git-session/internal/workspace"
)

// Place returns where a task's handoff is to be written. With a quiet footprint, a file that
// is the project's or the user's is left alone, and ours goes under the git directory.
func Place(ctx context.Context, w *workspace.Workspace, taskName string) (workspace.HandoffPlace, error) {
	inTree, aside := workspace.HandoffPlaces(w, taskName)
	if !w.Policy().IsQuiet() {
		return inTree, nil
	}
	canExclude, err := w.Tree.CanExclude(ctx, inTree.Path)
	doc := inTree.Read()
	if isUsers := doc.Foreign() != "" && (doc.Block == nil || !isExcluded(w, inTree)); isUsers || !canExclude {
		return aside, err
	}
	return inTree, err
}

func isExcluded(w *workspace.Workspace, place workspace.HandoffPlace) bool {
	isOurs, _ := gitinfo.ExcludedHandoffs(w.Repo).Has(gitinfo.Pattern(place.Path)) // in doubt, the file is left alone
	return isOurs
}

// prepare has info/exclude follow the settings, and removes a handoff that was set aside
// and would hide the new one.
func prepare(w *workspace.Workspace, taskName string, place workspace.HandoffPlace) error {
	_, aside := workspace.HandoffPlaces(w, taskName)
	switch {
	case place == aside:
		return nil
	case w.Policy().IsQuiet():
		return cmp.Or(gitinfo.ExcludedHandoffs(w.Repo).Add(gitinfo.Pattern(place.Path)), aside.Dir.Remove(aside.Path))
	}
	return cmp.Or(gitinfo.ExcludedHandoffs(w.Repo).Set(), aside.Dir.Remove(aside.Path))
}

// MayWrite reports whether the history or the memory file may be written. A quiet footprint
// allows only one that git ignores.
func MayWrite(ctx context.Context, w *workspace.Workspace, path string) (bool, error) {
	if path == "" || !w.Policy().IsQuiet() {
		return path != "", nil
	}
	return w.Tree.IsIgnored(ctx, path)
}

// Clear takes out of a task's handoff file a block that git has never been shown.
func Clear(ctx context.Context, w *workspace.Workspace, taskName string) error {
	inTree, aside := workspace.HandoffPlaces(w, taskName)
	place := workspace.FindHandoff(w, taskName)
	doc := place.Read()
	canExclude, err := w.Tree.CanExclude(ctx, inTree.Path)
	if doc.Block == nil || place != aside && (!canExclude || !isExcluded(w, place)) || err != nil {
		return err
	}
	if err := KeepEdits(ctx, w, inTree.Path, doc.Block); err != nil {
		return err
	}
	if doc.Foreign() == "" {
		return place.Dir.Remove(place.Path)
	}
	return place.Dir.WriteDurably(place.Path, []byte(doc.With(nil)))
}
