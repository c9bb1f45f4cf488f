package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

var (
	numericDate  = lazyPattern(`(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)`)
	spelledDate  = lazyPattern(`(?:(\d\d?)(?:st|nd|rd|th)? )?\b(` + strings.ReplaceAll(months, " ", "|") + `)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?(?: (\d\d?)(?:st|nd|rd|th)?)?\b(?:,? (\d{4}))?`)
	yearLastDate = lazyPattern(`\b(\d\d?)([-/.])(\d\d?)[-/.](\d{4})\b`)
	timeOfDay    = lazyPattern(`(\d\d?):(\d\d)`)
	visitNumber  = lazyPattern(`(?:\b(?:session|day|iteration)|セッション|会话|會話|세션) ?#?(\d{1,5})(?:$|[^\d/.年-])`)
)

// A day is one entry of a log: a heading with a date or a session's number, and what it covers.
type day struct {
	start, end int
	// date and number sort as text. Either may be empty.
	date, number string
}

func dayOf(heading string, isDayFirst bool) (d day) {
	heading = folded(heading)
	digits := func(s string) int {
		n, _ := strconv.Atoi(s) // what is left out counts as 0
		return n
	}
	if m := numericDate().FindStringSubmatch(heading); m != nil {
		d.date = fmt.Sprintf("%s%02d%02d", m[1], digits(m[2]), digits(m[3]))
	} else if m := yearLastDate().FindStringSubmatch(heading); m != nil && isDayFirst {
		d.date = fmt.Sprintf("%s%02d%02d", m[4], digits(m[3]), digits(m[1]))
	} else if m != nil {
		d.date = fmt.Sprintf("%s%02d%02d", m[4], digits(m[1]), digits(m[3]))
	} else if m := spelledDate().FindStringSubmatch(heading); m != nil && m[1]+m[3]+m[4] != "" {
		d.date = fmt.Sprintf("%04s%02d%02d", m[4], strings.Index(months, m[2])/4+1, digits(m[1]+m[3]))
	}
	if m := timeOfDay().FindStringSubmatch(heading); m != nil && d.date != "" {
		d.date += fmt.Sprintf("%02d%s", digits(m[1]), m[2])
	}
	if m := visitNumber().FindStringSubmatch(heading); m != nil {
		d.number = fmt.Sprintf("%05d", digits(m[1]))
	}
	return d
}

// inOrderOfDays puts the days of a log in order, and marks the blocks of all but the latest.
func inOrderOfDays(blocks []block) []block {
	slots := findDays(blocks)
	if len(slots) < 2 {
		return blocks
	}
	compare := func(a, b day) int { return cmp.Compare(a.number, b.number) }
	if !slices.ContainsFunc(slots, func(d day) bool { return d.date == "" }) {
		compare = func(a, b day) int { return cmp.Or(cmp.Compare(a.date, b.date), cmp.Compare(a.number, b.number)) }
	} else if slices.ContainsFunc(slots, func(d day) bool { return d.number == "" }) {
		return blocks // there is no telling which is the latest
	}
	days := slices.Clone(slots)
	if compare(days[0], days[len(days)-1]) > 0 { // then those of one date are the newest first too
		slices.Reverse(days)
	}
	slices.SortStableFunc(days, compare)

	var ordered []block
	copied := 0
	for i, d := range days {
		ordered = append(ordered, blocks[copied:slots[i].start]...)
		copied = slots[i].end
		for _, b := range blocks[d.start:d.end] {
			b.isPast = i < len(days)-1
			ordered = append(ordered, b)
		}
	}
	return append(ordered, blocks[copied:]...)
}

// findDays returns the days at the highest level that has several. The dates of a plan are none.
func findDays(blocks []block) []day {
	uses := make(map[string]int)
	isDayFirst := false
	for _, b := range blocks {
		if b.kind == headingBlock {
			m := yearLastDate().FindStringSubmatch(unwrap(b.lines))
			isDayFirst = isDayFirst || m != nil && (m[2] == "." || len(m[1]) == 2 && m[1] > "12")
			uses[subjectOfHeading(unwrap(b.lines))]++
		}
	}
	for level := 1; level < labelLevel; level++ {
		if days := daysAt(blocks, level, uses, isDayFirst); len(days) > 1 {
			return days
		}
	}
	return nil
}

// subjectOfHeading is the same for two headings of one field, however they are worded.
func subjectOfHeading(name string) string {
	if field := classify(name, loose, false); field.isOfTheDay() {
		return string(field)
	}
	return name
}

func daysAt(blocks []block, level int, uses map[string]int, isDayFirst bool) (days []day) {
	var isOpen, isPlan bool
	for i, b := range blocks {
		if name := unwrap(b.lines); b.kind == headingBlock && b.level <= level && len(name) <= maxLabel {
			d := dayOf(name, isDayFirst)
			field := classify(name, exact, false)
			switch {
			case b.level < level:
				isOpen = false
				isPlan = field.isAnyOf(Next, Todo, Goal, Blocked, Questions)
			case d != day{} && !isPlan && field.isAnyOf(Unplaced, overview):
				isOpen = true
				days = append(days, day{start: i, date: d.date, number: d.number})
			default: // some logs give each day's sections the level of the day itself
				isOpen = isOpen && uses[subjectOfHeading(name)] > 1
			}
		}
		if isOpen {
			days[len(days)-1].end = i + 1
		}
	}
	return days
}

// isOfTheDay reports whether a field says how things stood, which a later day has overtaken.
func (f Field) isOfTheDay() bool { return f.isAnyOf(Goal, Next, Resume, Todo, Blocked, Verification) }
