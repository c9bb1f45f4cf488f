package agent

import (
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/text"
)

const (
	maxSettingsFile = 1 << 20
	// skillMarker ends a skill that we wrote, and so may replace or remove.
	skillMarker = "<!-- Written by git session init. Remove this line to keep your own changes. -->"
)

// A change is one thing that set-up puts in one file. Both functions take and
// return the file's content; empty content means no file.
type change struct {
	path        string
	add, remove func(content string) (string, error)
}

func jsonChange(path string, add func(*jsonFile) error, remove func(*jsonFile)) change {
	return change{path,
		func(content string) (string, error) {
			f, err := parseJSONFile(content)
			if err == nil {
				err = add(f)
			}
			if err != nil {
				return "", err
			}
			return f.String(), nil
		},
		func(content string) (string, error) {
			f, err := parseJSONFile(content)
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

// blockChange keeps a marked block in a text file.
func blockChange(path, begin, end, body string) change {
	block := text.Block{Begin: begin, End: end}
	return change{path,
		func(content string) (string, error) { return unlessReformatted(content, block.Put(content, body)), nil },
		func(content string) (string, error) { return block.Remove(content), nil }}
}

// skillChange owns a whole file, unless someone else's is there.
func skillChange(path, body string) change {
	isOurs := func(content string) bool {
		return content == "" || strings.Contains(content, skillMarker)
	}
	return change{path,
		func(content string) (string, error) {
			if isOurs(content) {
				return unlessReformatted(content, strings.ReplaceAll(body+"\n"+skillMarker+"\n", "\n", text.Newline(content))), nil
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
