package worktree

import (
	"context"
	"runtime"
	"strings"

	"git-session/gitnotes/git"
)

// AsCheckedOut gives the text of a new file the line ends that git would check it out with.
func (t *Tree) AsCheckedOut(ctx context.Context, file, content string) (string, error) {
	out, err := t.repo.Command("check-attr", "-z", "text", "eol", "--", file).Text(ctx)
	fields := git.Fields(out) // a path, a name and a value, twice
	if len(fields) == 6 && wantsCRLF(fields[2], fields[5], t.repo.Settings) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return content, err
}

// wantsCRLF follows gitattributes(5).
func wantsCRLF(textAttribute, eolAttribute string, settings git.Config) bool {
	autoCRLF := settings.Get("core.autocrlf")
	isAuto, _ := git.ParseBool(autoCRLF)
	switch {
	case textAttribute == "unset" || eolAttribute == "lf":
		return false
	case eolAttribute == "crlf" || isAuto:
		return true
	case textAttribute == "unspecified" || autoCRLF == "input":
		return false
	}
	eol := settings.Get("core.eol")
	return eol == "crlf" || eol != "lf" && runtime.GOOS == "windows"
}
