// Package gitinfo keeps our lines in a clone's info/attributes and info/exclude.
package gitinfo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/gitnotes/git"
)

// Lines are our lines in one of the clone's own files, which no commit holds. Each
// follows a comment that tells it from the user's.
type Lines struct{ path, comment string }

// Attributes returns our lines of info/attributes.
func Attributes(repo *git.Repository) Lines {
	return linesOf(repo, "attributes", "# Added by git session init")
}

// ExcludedHandoffs returns the lines of info/exclude that hide handoff files.
func ExcludedHandoffs(repo *git.Repository) Lines {
	return linesOf(repo, "exclude", "# Added by git session: a handoff")
}

// ExcludedAgentFiles returns the lines of info/exclude that hide the set-up of agents.
func ExcludedAgentFiles(repo *git.Repository) Lines {
	return linesOf(repo, "exclude", "# Added by git session: an agent's file")
}

func linesOf(repo *git.Repository, file, comment string) Lines {
	return Lines{filepath.Join(repo.CommonDir, "info", file), comment}
}

// Pattern returns what matches one path in those files.
func Pattern(path string) string {
	return "/" + strings.NewReplacer(" ", "[[:space:]]", "\n", "?", `\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

func (l Lines) read() (ours []string, others string, err error) {
	content, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	afterComment := false
	for line := range strings.Lines(string(content)) {
		isComment := strings.TrimSpace(line) == l.comment
		if afterComment {
			ours = append(ours, strings.TrimSpace(line))
		} else if !isComment {
			others += strings.TrimSuffix(line, "\n") + "\n"
		}
		afterComment = isComment
	}
	return ours, others, nil
}

// Has reports whether a line is among ours.
func (l Lines) Has(line string) (bool, error) {
	ours, _, err := l.read()
	return slices.Contains(ours, line), err
}

// Add adds a line, once.
func (l Lines) Add(line string) error {
	ours, _, err := l.read()
	if slices.Contains(ours, line) || err != nil {
		return err
	}
	return l.Set(append(ours, line)...)
}

// Set replaces our lines.
func (l Lines) Set(lines ...string) error {
	ours, content, err := l.read()
	if slices.Equal(ours, lines) || err != nil {
		return err
	}
	for _, line := range lines {
		content += l.comment + "\n" + line + "\n"
	}
	if content == "" {
		return os.Remove(l.path)
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(l.path, []byte(content), 0o666)
}
