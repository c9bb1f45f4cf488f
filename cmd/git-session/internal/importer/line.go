package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	if lower := folded(rest); strings.Contains(lower, "(skip") || strings.Contains(lower, "(スキップ") || tailStatus(lower) == Skipped {
		state = Skipped
	}
	return state, mark, rest
}

var statusWords = []wording{
	{Todo, "not started, not done, not yet, todo, to do, pending, open, planned, in progress, wip, partial, partially, doing, ongoing, next, " +
		"ready, incomplete, 未着手, 未完了, 未実装, 未対応, 進行中, 作業中, 対応中, 待办, 待辦, 未开始, 未開始, 未完成, 进行中, 미완료, 진행, 예정, 대기"},
	{Skipped, "skip, skipped, rejected, cancelled, canceled, dropped, won t, wontfix, n a, スキップ, 見送り, 跳过, 跳過, 取消, 건너뜀, 취소"},
	{BlockedItem, "blocked, waiting, on hold, ブロック, 保留, 待ち, 阻塞, 막힘, 보류"},
	{Done, "done, complete, completed, finished, merged, fixed, implemented, shipped, resolved, closed, 完了, 済, 完成, 已完成, 완료"},
}

var statusSigns = []wording{{Done, "✅✓✔☑"}, {Todo, "⬜☐🔄⏳🚧🔲🔜"}, {Skipped, "⏭"}, {BlockedItem, "⛔🚫"}}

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
	for _, status := range statusWords {
		for word := range strings.SplitSeq(status.words, ", ") {
			if strings.HasPrefix(words, word+" ") || word[0] > unicode.MaxASCII && strings.HasPrefix(words, word) {
				return status.field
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

func signOf(line string) Field {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "* "))
	for _, sign := range statusSigns {
		if strings.ContainsRune(sign.words, first) {
			return sign.field
		}
	}
	return Unplaced
}

// tailStatus reads a status that a line ends in, as in "Search: done".
func tailStatus(line string) Field {
	const tail = 48
	if m := statusTail().FindStringSubmatch(line[max(0, len(line)-tail):]); m != nil && len(strings.Fields(m[1])) <= 2 && len(m[1]) > 1 {
		return statusOf(m[1])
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
	if m := statusLine().FindStringSubmatch(line); m != nil && statusOf(m[1]) != Unplaced {
		return statusOf(m[1])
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

// isSettled recognises a question or a blocker that is ticked or struck through.
func isSettled(line string) bool {
	return signOf(line) == Done && !isDenial(line) || strings.HasPrefix(strings.TrimLeft(line, "* "), "~~")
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
	const empties = "|no response|none|n a|na|nothing|none yet|none currently|none at this time|nothing yet|no blockers|tbd|なし|特になし|無し|ありません|无|無|暂无|暫無|없음|"
	if len(s) >= 60 {
		return false
	}
	words := strings.FieldsFunc(folded(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(words) == 0 || strings.Contains(empties, "|"+strings.Join(words, " ")+"|")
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

// isBoilerplate recognises the boxes that an issue form makes people tick.
func isBoilerplate(s string) bool {
	lower := folded(s)
	return slices.ContainsFunc([]string{"i have ", "i've ", "i’ve ", "i agree", "i am ", "i'm ", "i confirm", "i searched", "i checked", "i understand", "i would be", "i read"},
		func(opening string) bool { return strings.HasPrefix(lower, opening) })
}
