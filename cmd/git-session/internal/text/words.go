package text

import (
	"slices"
	"strings"
	"unicode"
)

// HasWords reports whether s holds every word of a query, in any order and letter case.
// Japanese has no spaces, so there the words are what its particles and endings part.
func HasWords(s, query string) bool {
	s = strings.ToLower(Normal(s))
	lacks := func(word string) bool { return !strings.Contains(s, word) }
	isJoint := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) || strings.ContainsRune("、。・", r) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(Normal(query))), func(word string) bool {
		parts := strings.FieldsFunc(word, isJoint)
		return lacks(word) && (len(parts) == 0 || slices.ContainsFunc(parts, lacks))
	})
}
