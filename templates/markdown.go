package templates

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// markup finds what Markdown would take out of a word.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^[:alnum:]_])_+[^_\s]|\*\S|\S\*|~\S*~|^~~|~$|<[A-Za-z/!?]|\\[[:punct:]]|\]\(|&#?\w+;`)
})

// markdown makes a line read as typed, both in a file and once rendered. A word
// such as __init__.py is put in a code span; backslashes would spoil it for the
// agents and people who read the file itself. Code spans that are there stay.
func markdown(line string) string {
	if strings.ContainsAny(line, "_*~<\\]&`") {
		var out strings.Builder
		for afterSpan := false; line != ""; afterSpan = true {
			start, end := firstSpan(line)
			out.WriteString(protectWords(line[:start], afterSpan, end > start) + line[start:end])
			line = line[end:]
		}
		line = out.String()
	}
	if startsBlock(line) {
		return `\` + line
	}
	return line
}

// firstSpan finds a run of backticks and the next run of the same length. With none, start
// and end are the length of the line.
func firstSpan(line string) (start, end int) {
	runs := backticks().FindAllStringIndex(line, -1)
	for i, opening := range runs {
		for _, closing := range runs[i+1:] {
			if closing[1]-closing[0] == opening[1]-opening[0] {
				return opening[0], closing[1]
			}
		}
	}
	return len(line), len(line)
}

var backticks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`+") })

// code puts a line in a code span that nothing in it can end.
func code(line string) string {
	if !strings.Contains(line, "`") {
		return "`" + line + "`"
	}
	fence := slices.Max(backticks().FindAllString(line, -1)) + "`"
	return fence + " " + line + " " + fence
}

func startsBlock(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	if first == "" {
		return false
	}
	isDefinition := first[0] == '[' && strings.Contains(line, "]:")
	return strings.Trim(first, "#") == "" || strings.Trim(first, "-+*") == "" || first[0] == '>' || isDefinition
}

// protectWords works on runs of ASCII, since Japanese has no spaces. A word that has a backtick,
// or touches a code span, cannot go in one of ours and is escaped instead.
func protectWords(s string, afterSpan, beforeSpan bool) string {
	var out strings.Builder
	for touchesSpan := afterSpan; s != ""; touchesSpan = false {
		end := strings.IndexFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
		if end < 0 {
			end = len(s)
			touchesSpan = touchesSpan || beforeSpan
		}
		word := strings.TrimRight(s[:end], ".,:")
		if strings.HasSuffix(word, `\`) {
			word = s[:end]
		}
		switch {
		case touchesSpan || strings.Contains(word, "`"):
			out.WriteString(escape(word))
		case markup().MatchString(word):
			out.WriteString(code(word))
		default:
			out.WriteString(word)
		}
		next := min(end+1, len(s))
		out.WriteString(s[len(word):next])
		s = s[next:]
	}
	return out.String()
}

func escape(word string) string {
	var out strings.Builder
	for _, c := range word {
		if strings.ContainsRune("\\`*_~<&]", c) {
			out.WriteByte('\\')
		}
		out.WriteRune(c)
	}
	return out.String()
}
