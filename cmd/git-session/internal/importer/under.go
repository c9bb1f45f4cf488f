package importer

import (
	"cmp"
	"slices"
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

// unlessInDoubt returns the field of a heading, unless something denies or hedges that: the
// heading itself, or one above it. A heading that names no field may hedge its parent's.
func (r *reader) unlessInDoubt(field, parent Field, name string) Field {
	isHedgedAbove := slices.ContainsFunc(r.sections, func(s section) bool {
		return s.name != r.title && !s.field.isFact() && classify(s.name, loose, false).isAnyOf(Unplaced, neutral) && len(wordsOf(s.name)) <= 2 && topicDoubts(field, s.name)
	})
	switch {
	case r.isPast && field.isOfTheDay() && field != Todo:
		return neutral
	case cmp.Or(field, parent).isAnyOf(Todo, Blocked, Questions, Caution) && isSettledName(name) && (field != Unplaced || parent != Todo):
		return neutral
	case field.isFact() && (nameDoubts(field, withoutTopic(name)) || topicDoubts(field, name) || isHedgedAbove):
		return inDoubt(field)
	case field == Unplaced && parent.isFact() && topicDoubts(parent, name) && (parent != Next || markedStatus(name) != Done):
		return inDoubt(parent)
	}
	return field
}

// isSettledName recognises a heading that says its matters are over, as "Open points: all done" does.
func isSettledName(name string) bool {
	return settledEnding().MatchString(folded(name))
}

var settledEnding = lazyPattern(`(?:^|[:—–(-] ?)(?:all |now )?(?:done|completed?|resolved|closed|fixed)[ )*]*✅?[ *]*$`)

// withoutTopic leaves of "Decision 3: Open files lazily" the part that names the field.
func withoutTopic(name string) string {
	head, tail, _ := splitLabel(folded(name))
	if classify(head, loose, false) == Unplaced {
		return tail
	}
	return head
}
