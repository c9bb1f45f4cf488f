package worktree

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-session/cmd/git-session/internal/task"
)

// Scope returns a test for the files that a check with these paths depends on.
// Paths that match nothing, perhaps by a typo, would keep a result true for
// ever, so they count as everything.
func (c *Files) Scope(paths []string) (contains func(path string) bool) {
	var include, exclude []string
	for _, value := range paths {
		// A value may be one path with spaces in it, or several.
		for _, pattern := range append(patternsIn(value), value) {
			if negated, ok := strings.CutPrefix(strings.TrimPrefix(pattern, ":"), "!"); ok {
				exclude = append(exclude, path.Clean(negated))
			} else {
				include = append(include, path.Clean(pattern))
			}
		}
	}
	if !slices.ContainsFunc(c.files, func(f file) bool { return matchesAny(include, f.path) }) {
		include = nil
	}
	return func(path string) bool {
		return (include == nil || matchesAny(include, path)) && !matchesAny(exclude, path) && !c.isGenerated(path)
	}
}

// matchesAny takes a pattern as a file, a directory or a glob. A glob with no
// slash matches at any depth.
func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern == "." || file == pattern || strings.HasPrefix(file, pattern+"/") {
			return true
		}
		if !strings.ContainsAny(pattern, "*?[{") {
			return false
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

func patternsIn(value string) []string { return strings.Fields(strings.ReplaceAll(value, ", ", " ")) }

// Covers returns a test for the files that any of the checks has seen.
func (c *Files) Covers(checks task.Verdicts) (covers func(path string) bool) {
	var scopes []func(string) bool
	for _, check := range checks {
		scopes = append(scopes, c.Scope(check.Paths))
	}
	return func(path string) bool {
		return !c.notCheckedOut[path] && slices.ContainsFunc(scopes, func(contains func(string) bool) bool { return contains(path) })
	}
}

// Unmatched returns the entries of a check's paths that match no file, as by a typo.
func (c *Files) Unmatched(paths []string) (unmatched []string) {
	matches := func(pattern string) bool {
		return slices.ContainsFunc(c.files, func(f file) bool { return matchesAny([]string{path.Clean(pattern)}, f.path) })
	}
	for _, value := range paths {
		if matches(value) {
			continue
		}
		for _, pattern := range patternsIn(value) {
			if isExclusion := strings.HasPrefix(strings.TrimPrefix(pattern, ":"), "!"); !isExclusion && !matches(pattern) {
				unmatched = append(unmatched, pattern)
			}
		}
	}
	return unmatched
}
