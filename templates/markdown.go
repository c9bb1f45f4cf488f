package templates

import (
	"regexp"
	"strings"
	"sync"
)

// markup finds what Markdown would take out of a word.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^[:alnum:]_])_+[^_\s]|\*\S|\S\*|~\S*~|<[A-Za-z/!?]|\\[[:punct:]]|\]\(|&#?\w+;`)
})

// markdown makes a line read as typed, both in a file and once rendered. A word
// such as __init__.py is put in a code span; backslashes would spoil it for the
// agents and people who read the file itself. Code spans that are there stay.
func markdown(line string) string {
	if strings.ContainsAny(line, "_*~<\\]&") {
		parts := strings.Split(line, "`")
		if len(parts)%2 == 0 { // a lone backtick would pair with one of ours
			last := len(parts) - 1
			parts = append(parts[:last-1], parts[last-1]+"\\`"+parts[last])
		}
		for i := 0; i < len(parts); i += 2 {
			parts[i] = protectWords(parts[i])
		}
		line = strings.Join(parts, "`")
	}
	if startsBlock(line) {
		return `\` + line
	}
	return line
}

func startsBlock(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return first != "" && (strings.Trim(first, "#") == "" || strings.Trim(first, "-+*") == "" || first[0] == '>' || strings.HasPrefix(first, "```"))
}

// protectWords works on runs of ASCII, since Japanese has no spaces.
func protectWords(s string) string {
	var out strings.Builder
	for s != "" {
		end := strings.IndexFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
		if end < 0 {
			end = len(s)
		}
		word := strings.TrimRight(s[:end], ".,:")
		if strings.HasSuffix(word, `\`) {
			word = s[:end]
		}
		if markup().MatchString(word) && !strings.Contains(word, "`") {
			out.WriteString("`" + word + "`")
		} else {
			out.WriteString(word)
		}
		next := min(end+1, len(s))
		out.WriteString(s[len(word):next])
		s = s[next:]
	}
	return out.String()
}
