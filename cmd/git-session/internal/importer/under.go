package importer

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// classifyUnder is classify for a heading or a label below a field. A group is one that is no
// real heading, and mostly only names the topic of the items under it.
func (r *reader) classifyUnder(parent Field, name string, allowed slack, isGroup bool) Field {
	field := classify(name, allowed, r.isBrief)
	if !parent.listsWork() || r.isBrief || field == parent {
		return field
	}
	namesOnlyThat := classify(name, exact, false) == field
	switch {
	case field.isTopicOf(parent):
	case namesOnlyThat || !isGroup && !parent.isAnyOf(Questions, Blocked):
		return field
	case parent.isFact() && field == Questions, parent.isAnyOf(Completed, Decided) && field.isAnyOf(Todo, Next, Blocked, Tried, Caution): // it is safer out of a fact
		return field
	}
	return Unplaced
}

func (f Field) listsWork() bool { return f.isAnyOf(Completed, Todo, Next, Questions, Decided, Blocked) }

// isTopicOf reports whether a field's name, in a list of work, only says what that work is about.
// "Testing" under the next steps claims no test, and "Decisions" there decides nothing.
func (f Field) isTopicOf(list Field) bool {
	isOpen := list.isAnyOf(Todo, Next, Questions, Blocked)
	return f.isAnyOf(Scope, Changed) && list.listsWork() || isOpen && f == Verification || list.isAnyOf(Todo, Next, Blocked) && f == Decided
}

func (f Field) isFact() bool { return f.isAnyOf(Decided, Completed, Next) }

var shareDone = lazyPattern(`(?:^|[ (])\d\d? ?%`)

// isHedged reports whether a heading or a label denies or hedges a field.
func isHedged(field Field, name string) bool {
	name = folded(name)
	words := wordsOf(name)
	holds := func(s stem) bool {
		if s.piece != "" {
			return strings.Contains(name, s.piece)
		}
		_, found := s.match(words, "")
		return found
	}
	isShare := field == Completed && shareDone().MatchString(name)
	return isShare || slices.ContainsFunc(hedgeStems(), func(s stem) bool { return s.field == field && holds(s) })
}

// isTopicHedged is isHedged for a name that may be a topic, such as "Open file dialog". There a
// word counts only in a short name, label or remark.
func isTopicHedged(field Field, name string) bool {
	head, tail, aside := splitLabel(folded(name))
	isShort := func(part string, words int) bool { return len(wordsOf(part)) <= words && text.Width(part) <= 20 }
	longest := 2
	if field == Completed { // "Pending orders" is a feature
		longest = 1
	}
	for _, part := range []string{head, tail} {
		if isShort(part, longest) && isHedged(field, part) {
			return true
		}
	}
	if runes := []rune(head); !isASCII(head) && isHedged(field, string(list.Last(runes, 3))) { // there the verdict comes last
		return true
	}
	return len(wordsOf(aside)) <= 3 && isHedged(field, aside)
}

// isDenied reports whether an entry has a status that hedges its field: one that is set off at the end
// of its first line, or a "Status:" line. A decision that is a bare question is none either.
func isDenied(field Field, entry string) bool {
	if field == Decided && !strings.Contains(entry, "\n") && strings.HasSuffix(strings.TrimRight(text.Normal(entry), "*_ "), "?") {
		return true
	}
	first, below, _ := strings.Cut(entry, "\n")
	for line := range strings.Lines(below) {
		if label, value := splitLabelled(bullet().ReplaceAllString(strings.TrimSpace(line), "")); isStatusLabel(label) {
			return isHedged(field, value)
		}
	}
	label, _ := splitLabelled(first)
	if field == Completed && classify(label, near+1, false).isAnyOf(Todo, Next, Blocked, Resume) {
		return true
	}
	status := statusTail().FindStringSubmatch(text.Normal(first))
	return status != nil && len(wordsOf(status[1])) <= 3 && isHedged(field, status[1])
}

// inDoubt returns where the text under a hedged heading goes.
func inDoubt(field Field) Field {
	if field == Decided {
		return Questions
	}
	return neutral
}

// unlessInDoubt returns the field of a heading, unless something denies or hedges that: the
// heading itself, or one above it. A heading that names no field may hedge its parent's.
func (r *reader) unlessInDoubt(field, parent Field, name string) Field {
	isHedgedAbove := slices.ContainsFunc(r.sections, func(s section) bool {
		namesNoField := !s.field.isFact() && classify(s.name, loose, false).isAnyOf(Unplaced, neutral)
		return s.name != r.title && namesNoField && len(wordsOf(s.name)) <= 2 && isTopicHedged(field, s.name)
	})
	isLeadIn := strings.HasSuffix(text.Normal(name), ":") && isHedged(parent, name)
	isDone := markedStatus(name) == Done || statusIn(name) == Done
	isOfOpenMatters := cmp.Or(field, parent).isAnyOf(Blocked, Questions, Caution) || field.isAnyOf(Todo, Next)
	switch {
	case r.isPast && field.isOfTheDay() && field != Todo:
		return neutral
	case isDone && isOfOpenMatters:
		return neutral
	case field.isFact() && (isHedged(field, withoutTopic(name)) || isTopicHedged(field, name) || isHedgedAbove):
		return inDoubt(field)
	case field == Unplaced && parent == Next && isDone:
		return field
	case field == Unplaced && parent.isFact() && (isLeadIn || isTopicHedged(parent, name)):
		return inDoubt(parent)
	}
	return field
}

// withoutTopic leaves of "Decision 3: Open files lazily" the part that names the field.
func withoutTopic(name string) string {
	head, tail, _ := splitLabel(folded(name))
	if classify(head, loose, false) == Unplaced {
		return tail
	}
	return head
}
