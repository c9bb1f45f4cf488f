package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

var (
	boldLabel   = lazyPattern(`^[^\pL\pN*]{0,4}\*\*([^*]{1,120}?)(?:[:：]\*\*|\*\*(\s*[(（][^)）]*[)）])?\s*(?:[:：]|$))\s*`)
	boldOpening = lazyPattern(`^\*\*([^*:：]{1,40})(?::\s+|：\s*)([^*]+\*\*.*)`)
	lastAside   = lazyPattern(`\s*[(（][^()（）]*[)）][.。]?$`)
	plainLabel  = lazyPattern("^([^:：`*/\\[]{1,60})(?::(?:\\s+|$)|：\\s*)")
	checkbox    = lazyPattern(`^(?:\[([^\]\pN]?)\]|([☐☑☒]))(\\?\*(?:\s+|$)|\s+|$)`)
	partOfWhole = lazyPattern(`^[^\pL\pN]*(?:\pL+\W{1,3})?\d\d?(?:\.\d+)? ?%`)
	ordinal     = lazyPattern(`^#\d{1,2}\s+`)
	statusLine  = lazyPattern(`^[\w.#-]{1,16}\s*[:：]\s*([A-Za-z][A-Za-z _]{1,14}?)\s*(?:—|–|--?|:|：)\s+\S`)
	statusTail  = lazyPattern(`(?:[:：—–(（]|\s-)\s*\**([^:：—–()（）*]{1,24}?)\**[)）]?[.。]?$`)
)

// splitLabelled splits "**Label:** rest" or "Label: rest". The label is empty if
// the line has none.
func splitLabelled(line string) (label, rest string) {
	if !strings.ContainsAny(line, ":：*") {
		return "", line
	}
	if m := boldLabel().FindStringSubmatch(line); m != nil {
		return strings.TrimSpace(m[1] + m[2]), line[len(m[0]):]
	}
	if m := boldOpening().FindStringSubmatch(line); m != nil && m[0] == line { // the bold goes on after the label
		return strings.TrimSpace(m[1]), "**" + m[2]
	}
	if m := plainLabel().FindStringSubmatch(line); m != nil && len(strings.Fields(m[1])) <= 6 {
		return strings.TrimSpace(m[1]), line[len(m[0]):]
	}
	return "", line
}

// splitCheckbox returns the state of "[x] text", or Unplaced if there is no box.
func splitCheckbox(line string) (state Field, mark, rest string) {
	if !strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "\xe2\x98") {
		return Unplaced, "", line
	}
	m := checkbox().FindStringSubmatch(line)
	if m == nil {
		return Unplaced, "", line
	}
	rest = line[len(m[0]):]
	switch mark = m[1] + m[2]; mark {
	case "x", "X", "✓", "✔", "✅", "☑", "☒":
		state = Done
		mark = ""
	case "", " ", "☐":
		state = Todo
		mark = ""
	default:
		state = Todo
	}
	if state == Todo && strings.Contains(m[3], "*") { // an optional task
		mark += "*"
	}
	if state == Done && tailStatus(rest) == Skipped {
		state = Skipped
	}
	return state, mark, rest
}

var statusSigns = []struct {
	field Field
	signs string
}{{Done, "✅✓✔☑"}, {Todo, "⬜☐🔄⏳🚧🔲🔜"}, {Skipped, "⏭"}, {BlockedItem, "⛔🚫"}}

// statusOf reads a status that a text begins with, or returns Unplaced.
func statusOf(cell string) Field {
	cell = folded(cell[:min(len(cell), 90)])
	words := strings.Join(wordsOf(cell), " ") + " "
	if partOfWhole().MatchString(cell) {
		return Todo
	}
	if signOf(cell) == Done && strings.HasPrefix(words, "ready ") { // ready for use, not ready to start
		return Done
	}
	for _, status := range vocabulary()["statuses"] {
		for _, word := range status.phrases {
			if strings.HasPrefix(words, word+" ") || word[0] > unicode.MaxASCII && strings.HasPrefix(words, word) {
				return status.name
			}
		}
	}
	switch strings.Trim(cell, "*`") {
	case "[ ]":
		return Todo
	case "x", "[x]":
		return Done
	}
	return signOf(cell)
}

// statusIn reads a text that is nothing but a status.
func statusIn(value string) Field {
	words := strings.TrimPrefix(strings.Join(wordsOf(folded(value)), " "), "all ")
	return list.Find(vocabulary()["statuses"], func(w wording) bool { return slices.Contains(w.phrases, words) }).name
}

func signOf(line string) Field {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "* "))
	for _, sign := range statusSigns {
		if strings.ContainsRune(sign.signs, first) {
			return sign.field
		}
	}
	return Unplaced
}

// tailStatus reads a status that is set off at the end of a line, as in "Search: done".
func tailStatus(line string) Field {
	const tail = 48
	if m := statusTail().FindStringSubmatch(line[max(0, len(line)-tail):]); m != nil {
		return statusIn(m[1])
	}
	return Unplaced
}

var statusLabels = []string{"status", "state", "状態", "ステータス", "状态", "狀態", "상태"}

func isStatusLabel(label string) bool { return slices.Contains(statusLabels, folded(label)) }

// markedStatus reads a status that a line's own marks give it.
func markedStatus(line string) Field {
	line = text.Normal(line)
	if label, rest := splitLabelled(line); isStatusLabel(label) {
		return statusOf(rest)
	}
	if m := statusLine().FindStringSubmatch(line); m != nil && statusIn(m[1]) != Unplaced {
		return statusIn(m[1])
	}
	switch bare := strings.TrimLeft(line, "* "); {
	case strings.HasPrefix(bare, "~~") && strings.Count(bare, "~~") > 1:
		return Done
	case signOf(line) != Unplaced:
		return signOf(line)
	case strings.HasSuffix(line, "✅"):
		return Done
	}
	return cmp.Or(tailStatus(line), tailStatus(withoutAside(line)))
}

// withoutAside takes off the parentheses that end a line.
func withoutAside(line string) string {
	if !strings.ContainsAny(line, ")）") {
		return line
	}
	return lastAside().ReplaceAllString(line, "")
}

// signedField returns the field that its marks give to a heading whose words name none.
func signedField(heading string) Field {
	switch {
	case strings.HasPrefix(heading, "⚠") || strings.HasPrefix(heading, "🚨"):
		return Caution
	case markedStatus(heading) == Done && !isStatusName(heading):
		return Completed
	}
	return Unplaced
}

// isEmpty recognises the ways of saying that a section has nothing.
func isEmpty(s string) bool {
	if len(s) >= 60 {
		return false
	}
	words := strings.FieldsFunc(folded(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(words) == 0 || slices.Contains(phrasesOf("nothing", "none"), strings.Join(words, " "))
}

var firstClause = lazyPattern(`^[^.,;(。、—–]*`)

// opensWithNone recognises "None, as the release is out".
func opensWithNone(s string) bool {
	clause, _, _ := strings.Cut(firstClause().FindString(text.Normal(s)), " - ")
	words := strings.Join(wordsOf(folded(clause)), " ")
	return slices.ContainsFunc(vocabulary()["nothing"], func(w wording) bool { return slices.Contains(w.phrases, words) })
}

var tally = lazyPattern(`^(?:[\d/:.% -]+(?:of \d+ ?)?[\pL]{0,12}(?:[,、] ?|$))+$`)

// isTally recognises counts and dates, which after "Done:" name no work.
func isTally(s string) bool {
	s = folded(s)
	return strings.IndexAny(s, "0123456789") == 0 && tally().MatchString(s)
}

// isPlaceholder recognises what a template says in place of content.
func isPlaceholder(s string) bool {
	s = text.Normal(strings.Trim(s, "_* "))
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		if inner := strings.Trim(s, pair); len(s) > 2 && s[0] == pair[0] && s[len(s)-1] == pair[1] && !strings.ContainsAny(inner, pair) {
			return true
		}
	}
	return false
}

// isBoilerplate recognises the boxes that an issue form makes people tick, which are no items.
func isBoilerplate(s string) bool {
	lower := folded(s)
	return slices.ContainsFunc([]string{"i have ", "i've ", "i’ve ", "i agree", "i am ", "i'm ", "i confirm", "i searched", "i checked", "i understand", "i would be", "i read"},
		func(opening string) bool { return strings.HasPrefix(lower, opening) })
}
