package text

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// NamedPaths returns the paths that a text names, of those for which exists is true.
// Japanese has no spaces, so a path may begin and end wherever the script changes; of
// those that overlap, the longest wins. Backslashes are read as slashes, wherever the text was typed.
func NamedPaths(s string, exists func(path string) bool) []string {
	isBreak := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]<>,;:#、。「」（）", r)
	}
	var paths []string
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(s, `\`, "/"), isBreak) {
		if !mayHoldPath(word) {
			continue
		}
		cuts := scriptChanges(word)
		for start := 0; start < len(cuts)-1; start++ {
			for end := min(len(cuts)-1, start+maxScriptsInPath); end > start; end-- {
				path := strings.TrimRight(strings.Trim(word[cuts[start]:cuts[end]], "*@"), ".!?")
				if mayBePath(path) && exists(path) {
					paths = append(paths, path)
					start = end - 1
					break
				}
			}
		}
	}
	return paths
}

// mayBePath passes over plain words, such as "build" and "docs", that a project's folders have
// as their names. Makefile and LICENSE are none.
func mayBePath(word string) bool {
	isCapitals := len(word) > len("API") && strings.TrimFunc(word, isCapital) == ""
	isToolsFile := strings.HasSuffix(word, "file") && word != "file" && word != "profile"
	return strings.ContainsAny(word, "./") || isCapitals || isToolsFile
}

// mayHoldPath is false only if no part of a word passes mayBePath. It spares most words the search.
func mayHoldPath(word string) bool {
	return strings.ContainsAny(word, "./") || strings.ContainsFunc(word, isCapital) || strings.Contains(word, "file")
}

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' || r == '_' }

// maxScriptsInPath keeps the search linear.
const maxScriptsInPath = 12

// scriptChanges returns the offsets at which a word begins, changes its script and ends.
// Hiragana counts as a script of its own, since particles are written in it.
func scriptChanges(word string) []int {
	type script struct{ isASCII, isHiragana bool }
	var cuts []int
	var last script
	for offset, r := range word {
		now := script{r <= unicode.MaxASCII, unicode.Is(unicode.Hiragana, r)}
		if offset == 0 || now != last {
			cuts = append(cuts, offset)
		}
		last = now
	}
	return append(cuts, len(word))
}

// ShortPaths returns the last element of each path, with as many more as it takes to tell it from the others.
func ShortPaths(paths []string) []string {
	tail := func(path string, count int) string {
		elements := strings.Split(filepath.ToSlash(path), "/")
		return strings.Join(elements[max(0, len(elements)-count):], "/")
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		count := 1
		isAlike := func(other string) bool { return other != path && tail(other, count) == tail(path, count) }
		for count < len(path) && slices.ContainsFunc(paths, isAlike) {
			count++
		}
		names[i] = tail(path, count)
	}
	return names
}

// NativePath returns a path that another program gave us, as this system can open it.
func NativePath(path string) string {
	if runtime.GOOS == "windows" {
		return withDrive(path)
	}
	return path
}

// withDrive rewrites the /c:/work of a URI, and the /c/work of Git Bash, as c:/work.
func withDrive(path string) string {
	rest, isRooted := strings.CutPrefix(path, "/")
	first, below, _ := strings.Cut(rest, "/")
	drive := strings.TrimSuffix(first, ":")
	if !isRooted || len(drive) != 1 || !unicode.IsLetter(rune(drive[0])) {
		return path
	}
	return drive + ":/" + below
}
