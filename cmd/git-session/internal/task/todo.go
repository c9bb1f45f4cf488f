package task

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/text"
)

// A CodeTodo is a TODO or FIXME line in a file.
type CodeTodo struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// TodosIn returns the lines of a text file that hold either word, from that word on.
func TodosIn(path string, content []byte) (todos []CodeTodo) {
	if !bytes.Contains(content, []byte("TODO")) && !bytes.Contains(content, []byte("FIXME")) || bytes.IndexByte(content, 0) >= 0 {
		return nil
	}
	number := 0
	for line := range strings.Lines(string(content)) {
		number++
		if words := fromMarker(line); words != "" {
			todos = append(todos, CodeTodo{Path: path, Line: number, Text: words})
		}
	}
	return todos
}

// fromMarker takes a marker only where it stands as a word: not in context.TODO() or TODO.md.
func fromMarker(line string) string {
	for _, marker := range []string{"TODO", "FIXME"} {
		before, after, found := strings.Cut(line, marker)
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if found && !continuesName(last) && !continuesName(next) {
			words := text.OneLine(text.Clean(marker + after))
			return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(words, "-->"), "*/"))
		}
	}
	return ""
}

func continuesName(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.')
}
