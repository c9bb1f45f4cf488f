// Package text cleans, compares and shortens what people and programs write.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Clean makes s safe to show: valid UTF-8, with LF line ends and with no escape
// sequence, other control character or change of writing direction.
func Clean(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isUnsafe) {
		return s
	}
	var clean strings.Builder
	for s = strings.ReplaceAll(s, "\r\n", "\n"); s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\x1b':
			size = escapeLength(s)
		case r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			clean.WriteByte('\n')
		case !isUnsafe(r):
			clean.WriteRune(r)
		}
		s = s[size:]
	}
	return clean.String()
}

func isUnsafe(r rune) bool {
	if r < '\x7f' {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return r <= '\u009f' || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' || r == '\ufeff'
}

// EscapeUnsafe writes what Clean would remove from JSON text as \u escapes.
func EscapeUnsafe(json string) string {
	if !strings.ContainsFunc(json, isUnsafe) {
		return json
	}
	var escaped strings.Builder
	for _, r := range json {
		if isUnsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// escapeLength measures the terminal escape sequence at the start of s.
func escapeLength(s string) int {
	switch {
	case strings.HasPrefix(s, "\x1b["):
		if end := strings.IndexFunc(s[2:], func(r rune) bool { return r < ' ' || r > '?' }); end >= 0 && s[2+end] >= '@' && s[2+end] <= '~' {
			return end + 3
		}
	case strings.HasPrefix(s, "\x1b]"):
		if end := strings.IndexAny(s[2:], "\a\x1b\n"); end >= 0 && s[2+end] != '\n' {
			return end + 2
		}
	case strings.HasPrefix(s, "\x1b\\"):
		return 2
	}
	return 1
}

// OneLine joins the words of s with single spaces.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Normal returns the form in which two texts count as the same: composed, with
// full-width letters folded, and on one line. Case is kept.
func Normal(s string) string {
	if isPlain(s) {
		return s
	}
	return OneLine(norm.NFC.String(width.Fold.String(s)))
}

// isPlain reports whether s is ASCII words with single spaces between.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			return false
		}
	}
	return true
}

// Loose is Normal without case and closing punctuation, for searching and for
// noticing that one text repeats another.
func Loose(s string) string {
	return strings.TrimRightFunc(strings.ToLower(Normal(s)), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(".!。", r)
	})
}

const ellipsis = "…"

// Shorten cuts s to at most limit bytes, between characters, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < len(ellipsis) {
		return ""
	}
	return strings.TrimRightFunc(Prefix(s, limit-len(ellipsis)), unicode.IsSpace) + ellipsis
}

// Prefix returns as many whole characters of s as fit in limit bytes.
func Prefix(s string, limit int) string {
	end := 0
	state := -1
	for end < len(s) {
		var cluster string
		cluster, _, _, state = uniseg.FirstGraphemeClusterInString(s[end:], state)
		if end+len(cluster) > limit {
			break
		}
		end += len(cluster)
	}
	return s[:end]
}

// Count gives "1 file" or "3 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List names the first few of many things: "a, b, c and 4 more".
func List(names []string) string {
	const shown = 3
	switch last := len(names) - 1; {
	case last < 1:
		return strings.Join(names, "")
	case last <= shown:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Agree returns the form of a verb that suits n subjects.
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Quote returns word as a POSIX shell reads it back.
func Quote(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./_-", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// CommandLine returns the words as one line for a POSIX shell.
func CommandLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Composed returns s in the Unicode form that most keyboards give.
func Composed(s string) string { return norm.NFC.String(s) }

// Split cuts s into pieces of at most limit bytes, at line ends where it can.
func Split(s string, limit int) []string {
	var pieces []string
	for len(s) > limit {
		end := strings.LastIndexByte(s[:limit], '\n')
		if end <= 0 {
			for end = limit; !utf8.RuneStart(s[end]); end-- {
			}
		}
		pieces = append(pieces, s[:end])
		s = strings.TrimPrefix(s[end:], "\n")
	}
	return append(pieces, s)
}

// FileSafe turns a name into one part of a path.
func FileSafe(name string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, name)
	if strings.HasPrefix(safe, ".") {
		return "_" + safe
	}
	return safe
}

// Abridge cuts the middle out of s, so that it has at most limit bytes. The end of a
// message often says the most.
func Abridge(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := len(s) - limit/2
	for end < len(s) && !utf8.RuneStart(s[end]) {
		end++
	}
	return Shorten(s, limit-limit/2) + s[end:]
}

// Ending returns the last limit bytes of s, after an ellipsis if that is not all of it.
func Ending(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	start := len(s) - limit
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return "…" + s[start:]
}
