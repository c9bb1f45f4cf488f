package agent

import (
	"strings"
)

const (
	maxSettingsFile = 1 << 20
	// skillMarker ends a skill that we wrote, and so may replace or remove.
	skillMarker = "\n<!-- Written by git session init. Remove this line to keep your own changes. -->\n"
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

// blockChange keeps a marked block at the end of a text file.
func blockChange(path, begin, end, body string) change {
	split := func(content string) (before, after, newline string, found bool) {
		newline = "\n"
		if strings.Contains(content, "\r\n") {
			newline = "\r\n"
		}
		before, rest, hasBegin := strings.Cut(content, begin)
		_, after, hasEnd := strings.Cut(rest, end)
		if !hasBegin || !hasEnd {
			return content, "", newline, false
		}
		return before, strings.TrimPrefix(after, newline), newline, true
	}
	return change{path,
		func(content string) (string, error) {
			before, after, newline, found := split(content)
			if !found && before != "" {
				before += newline
			}
			if !found && before != "" && !strings.HasSuffix(content, "\n") {
				before += newline
			}
			return before + strings.ReplaceAll(begin+"\n"+strings.TrimSpace(body)+"\n"+end+"\n", "\n", newline) + after, nil
		},
		func(content string) (string, error) {
			before, after, newline, found := split(content)
			if found && strings.HasSuffix(before, newline+newline) {
				before = strings.TrimSuffix(before, newline)
			}
			return before + after, nil
		}}
}

// skillChange owns a whole file, unless someone else's is there.
func skillChange(path, body string) change {
	isOurs := func(content string) bool {
		return content == "" || strings.Contains(content, strings.TrimSpace(skillMarker))
	}
	return change{path,
		func(content string) (string, error) {
			if isOurs(content) {
				return body + skillMarker, nil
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
