// Package configfile edits the files in which other programs keep their settings and instructions.
// It leaves what the user wrote there as it is, and can take out what it has put in.
package configfile

import (
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/text"
)

const (
	// MaxSize bounds what is read of a settings file.
	MaxSize = 1 << 20
	// SkillMarker ends a skill that we wrote, and so may replace or remove.
	SkillMarker = "<!-- Written by git session init. Remove this line to keep your own changes. -->"
)

// A Change is one thing that set-up puts in one file. Both functions take and
// return the file's content; empty content means no file.
type Change struct {
	Path        string
	Add, Remove func(content string) (string, error)
}

// ChangeJSON edits a JSON file, and deletes it when nothing is left.
func ChangeJSON(path string, add func(*JSON) error, remove func(*JSON)) Change {
	return Change{path,
		func(content string) (string, error) {
			f, err := parseJSON(content)
			if err == nil {
				err = add(f)
			}
			if err != nil {
				return "", err
			}
			return f.String(), nil
		},
		func(content string) (string, error) {
			f, err := parseJSON(content)
			if err != nil || content == "" {
				return content, err
			}
			remove(f)
			if f.isBare() && f.String() != content {
				return "", nil
			}
			return f.String(), nil
		}}
}

// Block keeps a marked block in a text file.
func Block(path, begin, end, body string) Change {
	block := text.Block{Begin: begin, End: end}
	return Change{path,
		func(content string) (string, error) { return unlessReformatted(content, block.Put(content, body)), nil },
		func(content string) (string, error) { return block.Remove(content), nil }}
}

// Skill is [Whole] for a Markdown file.
func Skill(path, body string) Change { return Whole(path, body, SkillMarker) }

// Whole owns a file that ends in a marker, unless someone else's is there.
func Whole(path, body, marker string) Change {
	isOurs := func(content string) bool {
		return content == "" || strings.Contains(content, marker)
	}
	return Change{path,
		func(content string) (string, error) {
			if isOurs(content) {
				return unlessReformatted(content, strings.ReplaceAll(body+"\n"+marker+"\n", "\n", text.Newline(content))), nil
			}
			return content, nil
		},
		func(content string) (string, error) {
			if isOurs(content) {
				return "", nil
			}
			return content, nil
		}}
}

// unlessReformatted keeps a formatter's work: a file stays as it is if its words do.
func unlessReformatted(old, updated string) string {
	if handoff.Words(old) == handoff.Words(updated) {
		return old
	}
	return updated
}

// Then returns a change that makes c and then next, which is to the same file.
func (c Change) Then(next Change) Change {
	both := func(first, second func(string) (string, error)) func(string) (string, error) {
		return func(content string) (string, error) {
			content, err := first(content)
			if err != nil {
				return "", err
			}
			return second(content)
		}
	}
	return Change{c.Path, both(c.Add, next.Add), both(c.Remove, next.Remove)}
}
