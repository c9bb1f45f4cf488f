package history

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// A patchSearch looks for branches' changes among the commits of their base.
type patchSearch struct {
	base *Graph
	// byFile gives the places of the base's commits, by the first file that each changed.
	byFile   map[string][]int
	branches []searchedBranch
}

// A searchedBranch names diffs as git diff-tree reads them: a commit, and perhaps what to
// compare it with.
type searchedBranch struct {
	tip, whole string
	own        []string
	// candidates are the base's commits that changed no other files, the newest first.
	candidates []string
}

func newPatchSearch(base *Graph) *patchSearch {
	s := &patchSearch{base: base, byFile: make(map[string][]int)}
	for place, c := range base.Commits {
		if files := c.Files(); len(files) > 0 {
			s.byFile[files[0]] = append(s.byFile[files[0]], place)
		}
	}
	return s
}

// add takes a branch by the commits that the base lacks, unless no commit there could match.
func (s *patchSearch) add(tip string, own []task.Commit) {
	branch := searchedBranch{tip: tip}
	isOwn := make(map[string]bool)
	touched := make(map[string]bool)
	for _, c := range own {
		isOwn[c.ID] = true
		for _, file := range c.Files() {
			touched[file] = true
		}
		if len(c.Files()) > 0 {
			branch.own = append(branch.own, c.ID)
		}
	}
	for _, c := range own { // the newest parent in the base is where it last forked
		if i := slices.IndexFunc(c.Parents, func(parent string) bool { return !isOwn[parent] }); i >= 0 && branch.whole == "" {
			branch.whole = tip + " " + c.Parents[i]
		}
	}
	var places []int
	for file := range touched {
		places = append(places, s.byFile[file]...)
	}
	slices.Sort(places)
	for _, place := range places {
		if c := s.base.Commits[place]; !slices.ContainsFunc(c.Files(), func(file string) bool { return !touched[file] }) {
			branch.candidates = append(branch.candidates, c.ID)
		}
	}
	if len(branch.candidates) > 0 && branch.whole != "" {
		s.branches = append(s.branches, branch)
	}
}

func (s *patchSearch) diffs() (diffs []string) {
	for _, b := range s.branches {
		diffs = slices.Concat(diffs, b.own, b.candidates, []string{b.whole})
	}
	slices.Sort(diffs)
	// Git remembers a parent that it is given, so commits' own diffs come first.
	slices.SortStableFunc(diffs, func(a, b string) int { return len(a) - len(b) })
	return slices.Compact(diffs)
}

// matchIn returns the base's commit that squashes the branch, or the last of those that
// repeat all its commits.
func (b searchedBranch) matchIn(ids map[string]string) Merge {
	placeOf := func(diff string) int {
		return slices.IndexFunc(b.candidates, func(commit string) bool { return ids[diff] != "" && ids[commit] == ids[diff] })
	}
	if squash := placeOf(b.whole); squash >= 0 {
		return Merge{Commit: b.candidates[squash], IsWhole: true}
	}
	last := len(b.candidates)
	for _, commit := range b.own {
		last = min(last, placeOf(commit))
	}
	if last < 0 {
		return Merge{}
	}
	return Merge{Commit: b.candidates[last]}
}

// patchIDs hashes what each diff adds and removes. It takes no context lines, since the base
// may have changed those before a squash.
func (h *Reader) patchIDs(ctx context.Context, diffs []string) (map[string]string, error) {
	out, err := h.offline("diff-tree", "--stdin", "--always", "--format=%x01", "--patch", "--unified=0", "--full-index", "--no-prefix", "--no-renames").
		WithConfig("core.quotePath=false").WithStdin(strings.NewReader(strings.Join(diffs, "\n") + "\n")).Text(ctx)
	ids := make(map[string]string)
	if patches := strings.Split("\n"+out, "\n\x01")[1:]; len(patches) == len(diffs) {
		for i, patch := range patches {
			ids[diffs[i]] = patchID(patch, h.generated.IsGenerated)
		}
	}
	if h.isPartial() { // it may lack the contents
		err = nil
	}
	return ids, err
}

// patchID is empty for a patch of nothing but generated files.
func patchID(patch string, isGenerated func(string) bool) string {
	var telling []string
	for _, file := range strings.Split(patch, "\ndiff --git ")[1:] {
		names, _, _ := strings.Cut(file, "\n")
		if isGenerated(names[:len(names)/2]) {
			continue
		}
		isBinary := strings.Contains(file, "\nBinary files ")
		for line := range strings.SplitSeq(strings.TrimRight(file, "\n"), "\n") {
			if !strings.HasPrefix(line, "@@") && (isBinary || !strings.HasPrefix(line, "index ")) {
				telling = append(telling, line)
			}
		}
	}
	if telling == nil {
		return ""
	}
	return record.Digest(telling...)
}
