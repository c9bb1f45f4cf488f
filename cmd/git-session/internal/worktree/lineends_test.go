package worktree

import (
	"testing"

	"git-session/gitnotes/git"
)

func TestWantsCRLF(t *testing.T) {
	const none = "unspecified"
	for _, c := range []struct {
		text, eol, autoCRLF, coreEOL string
		want                         bool
	}{
		{none, none, "false", "crlf", false},
		{none, none, "true", "lf", true},
		{"unset", none, "true", "lf", false},
		{"auto", "lf", "true", "crlf", false},
		{none, "crlf", "input", "lf", true},
		{"auto", none, "input", "crlf", false},
		{"auto", none, "false", "crlf", true},
		{"set", none, "false", "lf", false},
	} {
		settings := git.Config{{Key: "core.autocrlf", Value: c.autoCRLF}, {Key: "core.eol", Value: c.coreEOL}}
		if got := wantsCRLF(c.text, c.eol, settings); got != c.want {
			t.Errorf("%+v gives %t", c, got)
		}
	}
}
