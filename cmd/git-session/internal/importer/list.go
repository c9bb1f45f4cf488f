package importer

import (
	"cmp"
	"slices"
	"strings"
)

// item reads a list item with all that is nested in it. A later line of it that
// begins like "Next:" is an item of its own, except in a contract, which stays whole.
func (r *reader) item(b block, field Field) {
	for i := 1; i < len(b.lines) && !field.isContract(); i++ {
		if label, rest := splitLabelled(strings.TrimSpace(b.lines[i])); rest != "" && classify(label, exact, r.isBrief).isAnyOf(Next, Todo, Blocked) {
			r.wholeItem(block{kind: itemBlock, lines: b.lines[:i]}, field)
			b.lines = b.lines[i:]
			i = 0
		}
	}
	r.wholeItem(b, field)
}

func (r *reader) wholeItem(b block, field Field) {
	if r.marked(b, field) {
		return
	}
	line := unwrap(b.lines)
	label, rest := splitLabelled(line)
	onlyLabel := len(b.children) > 0 && (label != "" && rest == "" || strings.HasSuffix(line, ":") || strings.HasSuffix(line, "："))
	named := Unplaced
	if onlyLabel {
		allowed := near
		if field == Unplaced {
			allowed = loose
		}
		named = r.classifyUnder(field, cmp.Or(label, line), allowed, true)
	} else if len(b.children) > 0 {
		named = r.classifyUnder(field, line, exact, true)
	}
	if len(b.children) > 0 && (named != Unplaced || onlyLabel) {
		named = r.unlessInDoubt(named, field, cmp.Or(label, line))
	}
	switch {
	case named == neutral && onlyLabel && (field.isFact() || r.isPast || classify(cmp.Or(label, line), loose, false).isFact()) && !r.hasOwnFields(b.children):
		r.keep(b.String())
	case onlyLabel && field.isFact() && named.isAnyOf(Unplaced, neutral) && slices.ContainsFunc(b.children, func(child block) bool { return contradicts(child, field) }):
		r.sections = append(r.sections, section{level: labelLevel + 1, field: field, name: line, unsaid: true})
		r.children(b, field)
		r.pop()
	case !named.isAnyOf(Unplaced, neutral, overview) && len(line) <= maxLabel:
		r.sections = append(r.sections, section{level: labelLevel + 1, field: named, name: line, unsaid: saysMore(line, r.isBrief)})
		r.children(b, named)
		r.pop()
	case r.hasOwnFields(b.children):
		if onlyLabel || field == Next && !slices.ContainsFunc(b.children, isUnticked) {
			r.keep("- " + line)
		} else {
			r.prose(block{kind: itemBlock, lines: b.lines}, field)
		}
		r.children(b, field)
	default:
		r.prose(b, field)
	}
}

func (r *reader) children(b block, field Field) {
	for _, child := range b.children {
		if child.kind == codeBlock {
			r.code(child, field)
		} else {
			r.item(child, field)
		}
	}
}

// hasOwnFields reports whether any nested item must be read by itself.
func (r *reader) hasOwnFields(blocks []block) bool {
	return slices.ContainsFunc(blocks, func(b block) bool {
		if b.kind != itemBlock {
			return false
		}
		// Each level asks again, so looking below first spares it the lines between.
		if r.hasOwnFields(b.children) {
			return true
		}
		line := unwrap(b.lines)
		box, _, _ := splitCheckbox(line)
		label, _ := splitLabelled(line)
		return box != Unplaced || classify(label, exact, r.isBrief).isAnyOf(Next, Blocked, Todo, Acceptance)
	})
}

// contradicts reports whether a nested item's own mark is not that of its list.
func contradicts(b block, list Field) bool {
	status := markedStatus(unwrap(b.lines))
	return b.kind == itemBlock && status != Unplaced && (list == Next && status == Done || list == Completed && status != Done)
}

func isUnticked(b block) bool {
	state, _, _ := splitCheckbox(unwrap(b.lines))
	return state != Done
}
