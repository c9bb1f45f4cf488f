package text

import (
	"slices"
	"testing"
)

func TestWithDrive(t *testing.T) {
	for path, want := range map[string]string{
		"/c:/work/app": "c:/work/app",
		"/c/work/app":  "c:/work/app",
		"/D":           "D:/",
		`C:\work`:      `C:\work`,
		"/home/dev":    "/home/dev",
		"//host/share": "//host/share",
		"c/work":       "c/work",
	} {
		if got := withDrive(path); got != want {
			t.Errorf("withDrive(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestBackslashesNamePaths(t *testing.T) {
	got := NamedPaths(`edit src\old.txt, then .\README.md`, func(path string) bool { return path == "src/old.txt" || path == "./README.md" })
	if !slices.Equal(got, []string{"src/old.txt", "./README.md"}) {
		t.Errorf("got %q", got)
	}
}

func TestShells(t *testing.T) {
	for shell, want := range map[Shell]string{
		POSIX:      `cd 'my work' && git stash pop 'stash@{0}' 'it'\''s' a,b`,
		PowerShell: `cd 'my work'; if ($?) { git stash pop 'stash@{0}' 'it''s' 'a,b' }`,
	} {
		if got := shell.In("my work", shell.Line([]string{"git", "stash", "pop", "stash@{0}", "it's", "a,b"})); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestShortPaths(t *testing.T) {
	got := ShortPaths([]string{"/home/a/app", "/home/b/app", "/home/b/site"})
	if !slices.Equal(got, []string{"a/app", "b/app", "site"}) {
		t.Errorf("got %q", got)
	}
}
