package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/gitnotes/git"
)

// InfoLines are our lines in one of the clone's own files, which no commit holds. Each
// follows a comment that tells it from the user's.
type InfoLines struct{ path, comment string }

// Attributes returns our lines of info/attributes.
func Attributes(repo *git.Repository) InfoLines {
	return infoLines(repo, "attributes", "# Added by git session init")
}

// ExcludedHandoffs returns the lines of info/exclude that hide handoff files.
func ExcludedHandoffs(repo *git.Repository) InfoLines {
	return infoLines(repo, "exclude", "# Added by git session: a handoff")
}

// ExcludedAgentFiles returns the lines of info/exclude that hide the set-up of agents.
func ExcludedAgentFiles(repo *git.Repository) InfoLines {
	return infoLines(repo, "exclude", "# Added by git session: an agent's file")
}

func infoLines(repo *git.Repository, file, comment string) InfoLines {
	return InfoLines{filepath.Join(repo.CommonDir, "info", file), comment}
}

// Pattern returns what matches one path in those files.
func Pattern(path string) string {
	return "/" + strings.NewReplacer(" ", "[[:space:]]", "\n", "?", `\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

func (l InfoLines) read() (ours []string, others string, err error) {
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
func (l InfoLines) Has(line string) (bool, error) {
	ours, _, err := l.read()
	return slices.Contains(ours, line), err
}

// Add adds a line, once.
func (l InfoLines) Add(line string) error {
	ours, _, err := l.read()
	if slices.Contains(ours, line) || err != nil {
		return err
	}
	return l.Set(append(ours, line)...)
}

// Set replaces our lines.
func (l InfoLines) Set(lines ...string) error {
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

// CanExclude reports whether a line of info/exclude would hide a file. It does not if git tracks
// the file, or if a rule with "!" outranks it.
func (t *Tree) CanExclude(ctx context.Context, file string) (bool, error) {
	if tracked, err := t.repo.Command("ls-files", "-z", "--", file).WithEnv(literalPaths...).Text(ctx); tracked != "" || err != nil {
		return false, err
	}
	out, err := t.repo.Command("check-ignore", "--verbose", "-z", "--stdin").WithStdin(strings.NewReader("./" + file + "\x00")).Text(ctx)
	if fields := git.Fields(out); len(fields) > 2 { // the source, its line, the rule and the path
		return !strings.HasPrefix(fields[2], "!"), nil
	}
	if git.Exited(err, 1) {
		return true, nil
	}
	return false, err
}
