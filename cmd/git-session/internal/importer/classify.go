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
	last  bool     // it allows any words before it, and only fillers after
}

func compile(lists []wording) []stem {
	var compiled []stem
	for _, list := range lists {
		for _, phrase := range list.phrases {
			if phrase, alone := strings.CutPrefix(phrase, "="); phrase[0] < unicode.MaxASCII {
				compiled = append(compiled, stem{field: list.name, words: strings.Fields(phrase), alone: alone})
			} else {
				phrase, last := strings.CutPrefix(phrase, "…")
				compiled = append(compiled, stem{field: list.name, piece: strings.ReplaceAll(phrase, " ", ""), alone: alone, last: last})
			}
		}
	}
	return compiled
}

func stemsOf(section string) func() []stem {
	return sync.OnceValue(func() []stem { return compile(vocabulary()[section]) })
}

var (
	generalStems = stemsOf("fields")
	weakStems    = stemsOf("headings")
	accountStems = stemsOf("accounts")
	hedgeStems   = stemsOf("hedges")
	stemsOfBrief = sync.OnceValue(func() []stem {
		general := generalStems()
		misleading := slices.IndexFunc(general, func(s stem) bool { return s.field == Goal })
		return slices.Concat(general[:misleading], compile(vocabulary()["brief"]), general[misleading:])
	})
	dropFillers = sync.OnceValue(func() *strings.Replacer {
		var pairs []string
		for _, piece := range phrasesOf("grammar", "filler_piece") {
			pairs = append(pairs, piece, "")
		}
		return strings.NewReplacer(pairs...)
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
		return firstMatch(candidates, withoutNumber(head), allowed)
	}
	field := jointField(candidates, head)
	if field == Unplaced && !isNumbered(head) {
		field = jointField(candidates, tail)
	}
	if field == Unplaced && !isASCII(head) { // a translation, as in "進捗 (Progress)"
		field = firstMatch(candidates, aside, loose)
	}
	if field.isAnyOf(Unplaced, overview) {
		// A brief reports no work, so there "Added" and "Later" mean something else.
		if weak := weakField(head); weak != Unplaced && (!isBrief || weak.isAnyOf(Goal, Constraints, Verification, Questions, Caution)) {
			return weak
		}
	}
	return field
}

// weakField reads a heading, or either half of one, by the words that count only there.
func weakField(heading string) Field {
	for _, part := range conjunction().Split(heading, 2) {
		if field := firstMatch(weakStems(), withoutNumber(part), near); field != Unplaced {
			return field
		}
	}
	return Unplaced
}

// stages are the words that take a number to name a part of the work.
const stages = "phase|step|task|plan|story|stage|wave|milestone|sprint|fix|フェーズ|ステップ|タスク|阶段|階段|步骤|步驟|任务|任務|단계"

var (
	numberPrefix = lazyPattern(`^[^\pL\pN]*(?:(?:` + stages + `) ?#?\d[\d.-]*(?:[a-z]\b)?|第?[\d一二三四五六七八九十]+ ?(?:` + stages + `))\s*(?:の|的|의)?`)
	stageWord    = lazyPattern(`^(?:` + stages + `)$`)
)

// withoutNumber takes "Step 1" off the front of a label.
func withoutNumber(label string) string {
	return label[len(numberPrefix().FindString(label)):]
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
	head, tail, aside := splitLabel(folded(label))
	return withoutNumber(head) != head || !isEmpty(tail) || !isEmpty(aside) || classify(label, exact, isBrief) == Unplaced
}

// wordsOf returns the runs of letters in s.
func wordsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isNumbered recognises "Phase 3" and the like, whose tail is a name.
func isNumbered(head string) bool {
	words := wordsOf(head)
	return len(words) == 1 && strings.ContainsAny(head, "0123456789") && stageWord().MatchString(words[0])
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

func splitLabel(label string) (head, tail, aside string) {
	if before, rest, ok := strings.Cut(label, "("); ok && strings.ContainsFunc(before, unicode.IsLetter) {
		inside, after, _ := strings.Cut(rest, ")")
		label = before + after
		aside = inside
	}
	head = label
	for _, separator := range []string{":", "—", "–", " - ", " -- "} {
		if before, after, ok := strings.Cut(label, separator); ok && len(before) < len(head) && strings.ContainsFunc(before, unicode.IsLetter) {
			head = before
			tail = after
		}
	}
	return head, tail, aside
}

// match reports whether a label holds the stem, and how much else it says.
func (s stem) match(words []string, joined string) (extra slack, ok bool) {
	if s.piece != "" {
		return s.matchPiece(joined)
	}
	for start := 0; start+len(s.words) <= len(words); start++ {
		if words[start][0] == s.words[0][0] && slices.EqualFunc(s.words, words[start:start+len(s.words)], matchesWord) {
			if s.field != Next && s.field != neutral && namesThing(words[start+len(s.words)-1:]) ||
				s.isEvent() && isGrammar("time", words[0]) {
				return 0, false
			}
			for _, word := range slices.Concat(words[:start], words[start+len(s.words):]) {
				if !isGrammar("filler", word) {
					extra++
				}
			}
			return extra, extra == 0 || !s.alone
		}
	}
	return 0, false
}

// matchPiece is match for scripts that put the main word last. So a short modifier
// may stand before the stem, but anything after it may change the subject.
func (s stem) matchPiece(joined string) (extra slack, ok bool) {
	before, after, found := strings.Cut(joined, s.piece)
	following, _ := utf8.DecodeRuneInString(after)
	if !found || isGrammar("thing", after) || s.isEvent() && isGrammar("time", string(following)) {
		return 0, false
	}
	leading := utf8.RuneCountInString(dropFillers().Replace(before))
	trailing := utf8.RuneCountInString(dropFillers().Replace(after))
	if s.last {
		return exact, trailing == 0
	}
	extra = slack((leading + trailing) / 3) // about three characters make a word
	if trailing > 0 {
		extra = max(extra, near)
	}
	return extra, leading+trailing == 0 || !s.alone
}

// isEvent is true of a stem that may only say when, as in "After verification".
func (s stem) isEvent() bool { return s.field.isAnyOf(Completed, Verification) }

// namesThing recognises a compound noun, such as "decision tree module".
func namesThing(words []string) bool {
	isParticiple := strings.HasSuffix(words[0], "ed") || slices.Contains([]string{"done", "remaining", "pending"}, words[0])
	return len(words) > 1 && !isParticiple && isGrammar("thing", words[len(words)-1]) &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return isGrammar("filler", word) })
}

func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func matchesWord(pattern, word string) bool {
	if prefix, isStem := strings.CutSuffix(pattern, "*"); isStem {
		return strings.HasPrefix(word, prefix)
	}
	return word == pattern
}
