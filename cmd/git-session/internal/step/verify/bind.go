package verify

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/worktree"
)

// bind sorts what changed during a run into the check's own outputs and
// edits that disturbed it, and sets the fingerprint.
//
// An output is an untracked file that the run created, or that an earlier run
// created and this one wrote again. It is left out of the fingerprint only while
// its content is as the run left it, so a clone without it has the same
// fingerprint, and editing it counts as any edit does. A new file that looks like its
// tracked neighbours is no output: someone saved it.
func bind(result *record.Result, before, after *worktree.WorkTree, earlier []record.File) {
	wasOutput := make(map[string]bool, len(earlier))
	for _, f := range earlier {
		wasOutput[f.Path] = true
	}
	wasUntracked := before.Untracked()
	isUntracked := after.Untracked()
	inScope := before.Scope(result.Paths)
	looksTracked := before.HasTrackedLike()
	outputs := slices.DeleteFunc(slices.Clone(earlier), func(f record.File) bool { return after.Blob(f.Path) != f.Blob })
	for _, f := range before.Diff(after.Files) {
		switch {
		case before.Blob(f.Path) == "" && isUntracked(f.Path) && (wasOutput[f.Path] || !looksTracked(f.Path)), wasOutput[f.Path] && wasUntracked(f.Path):
			if f.Blob != "" {
				outputs = append(outputs, f)
			}
		case inScope(f.Path):
			result.Disturbed = append(result.Disturbed, f.Path)
		}
	}
	slices.SortFunc(outputs, func(a, b record.File) int { return strings.Compare(a.Path, b.Path) })
	// Outputs beyond the limit simply count as code.
	result.Outputs = list.First(slices.Compact(outputs), record.MaxFiles)
	result.Disturbed = list.First(result.Disturbed, 20)
	result.Fingerprint = after.Fingerprint(result.Paths, result.Outputs)
	if len(result.Disturbed) > 0 {
		result.Fingerprint = before.Fingerprint(result.Paths, earlier)
	}
}
