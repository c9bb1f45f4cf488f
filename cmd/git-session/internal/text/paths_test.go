package text_test

import (
	"slices"
	"testing"

	"git-session/cmd/git-session/internal/text"
)

func TestNamedPaths(t *testing.T) {
	files := []string{"Makefile", "justfile", "LICENSE", "docs", "API", "profile", "src/a.go"}
	exists := func(path string) bool { return slices.Contains(files, path) }
	for words, want := range map[string][]string{
		"See `src/a.go`, then the Makefile.": {"src/a.go", "Makefile"},
		"justfileとLICENSEを直す":                {"justfile", "LICENSE"},
		"The docs profile the API":           nil,
		"No Dockerfile is here":              nil,
	} {
		if got := text.NamedPaths(words, exists); !slices.Equal(got, want) {
			t.Errorf("NamedPaths(%q) = %q, want %q", words, got, want)
		}
	}
}

func BenchmarkNamedPaths(b *testing.B) {
	const lesson = "We keep the parser free of reflection because the start-up time matters, see src/a.go and the notes of last week"
	for b.Loop() {
		text.NamedPaths(lesson, func(string) bool { return true })
	}
}
