package importer

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type stem struct {
	field Field
	words []string // English
	piece string   // any other script
	alone bool     // it allows no other words but fillers
}

func compile(lists []wording) []stem {
	var compiled []stem
	for _, list := range lists {
		for phrase := range strings.SplitSeq(list.words, ", ") {
			if phrase, alone := strings.CutPrefix(phrase, "="); phrase[0] < unicode.MaxASCII {
				compiled = append(compiled, stem{field: list.field, words: strings.Fields(phrase), alone: alone})
			} else {
				compiled = append(compiled, stem{field: list.field, piece: strings.ReplaceAll(phrase, " ", "")})
			}
		}
	}
	return compiled
}

var (
	generalStems = sync.OnceValue(func() []stem { return compile(stems) })
	logStems     = sync.OnceValue(func() []stem { return compile(logNames) })
	statusStems  = sync.OnceValue(func() []stem { return compile(statusNames) })
	stemsOfBrief = sync.OnceValue(func() []stem {
		general := generalStems()
		misleading := slices.IndexFunc(general, func(s stem) bool { return s.field == Goal })
		return slices.Concat(general[:misleading], compile(briefStems), general[misleading:])
	})
)

// A slack is how many words besides the stem a label may have and still name a field.
type slack int

const (
	exact slack = 0 // a label in front of a text, which may well be the text's own topic
	near  slack = 1 // a subheading, which overrides its parent
	loose slack = 6 // a heading with no field above it
)

// maxLabel is the most bytes that a heading can have and still name a field.
const maxLabel = 200

// classify returns the field that a heading or label names. Emoji, numbering and
// parentheses do not count, and a tail after a colon or dash counts only loosely.
func classify(label string, allowed slack, isBrief bool) Field {
	if len(label) > maxLabel {
		return Unplaced
	}
	candidates := generalStems()
	if isBrief {
		candidates = stemsOfBrief()
	}
	head, tail, aside := splitLabel(folded(label))
	if allowed != loose {
		return firstMatch(candidates, head, allowed)
	}
	field := jointField(candidates, head)
	if field == Unplaced && !isNumbered(head) {
		field = jointField(candidates, tail)
	}
	if field == Unplaced && !isASCII(head) { // a translation, as in "進捗 (Progress)"
		field = firstMatch(candidates, aside, loose)
	}
	return field
}

var conjunction = lazyPattern(`[/&+・、与與]| (?:and|vs\.?|및) `)

// jointField reads a heading that may name several fields, as "Blockers and open
// questions" does. The first counts, but work both done and not done is neither.
func jointField(candidates []stem, heading string) Field {
	var fields []Field
	for _, part := range conjunction().Split(heading, -1) {
		if field := firstMatch(candidates, part, loose); !field.isAnyOf(Unplaced, overview) {
			fields = append(fields, field)
		}
	}
	switch {
	case slices.Contains(fields, Completed) && (slices.Contains(fields, Next) || slices.Contains(fields, Todo)):
		return neutral
	case len(fields) > 1 && (fields[0] != Goal || fields[1].isContract()): // a goal is one text, and no place for a list of work
		return fields[0]
	}
	return firstMatch(candidates, heading, loose)
}

func firstMatch(candidates []stem, label string, allowed slack) Field {
	words := wordsOf(label)
	if len(words) == 0 {
		return Unplaced
	}
	joined := strings.Join(words, "")
	for _, s := range candidates {
		if extra, ok := s.match(words, joined); ok && extra <= allowed && (s.field != overview && s.field != Source || extra <= near) {
			return s.field
		}
	}
	return Unplaced
}

// saysMore reports whether a label that names a field has anything else to say.
func saysMore(label string, isBrief bool) bool {
	_, tail, aside := splitLabel(folded(label))
	return !isEmpty(tail) || !isEmpty(aside) || classify(label, exact, isBrief) == Unplaced
}

// wordsOf returns the runs of letters in s.
func wordsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isNumbered recognises "Phase 3" and the like, whose tail is a name.
func isNumbered(head string) bool {
	words := wordsOf(head)
	return len(words) == 1 && strings.ContainsAny(head, "0123456789") &&
		strings.Contains(" phase step task plan story stage wave milestone fix フェーズ ステップ タスク 阶段 階段 步骤 步驟 任务 任務 단계 ", " "+words[0]+" ")
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

func splitLabel(label string) (head, tail, aside string) {
	if before, rest, ok := strings.Cut(label, "("); ok && strings.ContainsFunc(before, unicode.IsLetter) {
		inside, after, _ := strings.Cut(rest, ")")
		label, aside = before+after, inside
	}
	head = label
	for _, separator := range []string{":", "—", "–", " - ", " -- "} {
		if before, after, ok := strings.Cut(label, separator); ok && len(before) < len(head) && strings.ContainsFunc(before, unicode.IsLetter) {
			head, tail = before, after
		}
	}
	return head, tail, aside
}

// match reports whether a label holds the stem, and how much else it says.
func (s stem) match(words []string, joined string) (extra slack, ok bool) {
	if s.piece != "" {
		if !strings.Contains(joined, s.piece) {
			return 0, false
		}
		// About three characters make a word.
		return slack((utf8.RuneCountInString(joined) - utf8.RuneCountInString(s.piece)) / 3), true
	}
	for start := 0; start+len(s.words) <= len(words); start++ {
		if words[start][0] == s.words[0][0] && slices.EqualFunc(s.words, words[start:start+len(s.words)], matchesWord) {
			for _, word := range slices.Concat(words[:start], words[start+len(s.words):]) {
				if !strings.Contains(fillers, " "+word+" ") {
					extra++
				}
			}
			return extra, extra == 0 || !s.alone
		}
	}
	return 0, false
}

func matchesWord(pattern, word string) bool {
	if prefix, isStem := strings.CutSuffix(pattern, "*"); isStem {
		return strings.HasPrefix(word, prefix)
	}
	return word == pattern
}
