package importer

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// labelLevel is the level of a line that acts as a heading without being one.
const labelLevel = 7

// A section is the reach of a heading or a label.
type section struct {
	level int
	field Field
	name  string
	// isStatus marks an account of the present state, which has no field of its own.
	isStatus bool
	// reports marks a status or a log, whose sentences may say where they belong.
	reports bool
	// unsaid marks a name that says more than its field, until an entry carries it.
	unsaid bool
}

func (s section) heading() string { return strings.Repeat("#", min(s.level, 6)) + " " + s.name }

// A reader sorts blocks into entries.
type reader struct {
	isBrief  bool
	title    string
	sections []section
	entries  []Entry
	// lead is a subheading that names no field, and so belongs to the text under it.
	lead string
	// topic says that the entries under the present subheading are about one thing.
	topic bool
	// unplaced is the text that this section could not place.
	unplaced []string
	// open is the entry that a code block would belong to, or -1.
	open int
	// note is the entry that gathers unplaced text, or -1.
	note int
}

func read(frontMatter []string, blocks []block, isBrief bool) *reader {
	r := &reader{isBrief: isBrief, open: -1, note: -1}
	r.frontMatter(frontMatter)
	titled := hasTitle(blocks)
	for i, b := range blocks {
		switch b.kind {
		case headingBlock:
			r.heading(b.level, unwrap(b.lines), titled && b.level == 1)
		case textBlock:
			r.paragraph(b.lines, i+1 < len(blocks) && blocks[i+1].kind == itemBlock)
		case itemBlock:
			r.item(b, r.field())
		case codeBlock:
			r.code(b, r.field())
		case ruleBlock:
			r.leave(labelLevel)
		}
	}
	r.leave(0)
	r.flush(true)
	return r
}

// hasTitle reports whether the first-level heading names the document rather than
// a section.
func hasTitle(blocks []block) bool {
	var first, others int
	for _, b := range blocks {
		if b.kind == headingBlock && b.level == 1 {
			first++
		} else if b.kind == headingBlock {
			others++
		}
	}
	return first == 1 && others > 0
}

func (r *reader) frontMatter(lines []string) {
	for _, line := range lines {
		label, value := splitLabelled(line)
		value = strings.Trim(value, `"'`)
		if folded(label) == "title" {
			r.title = value
		}
		if field := classify(label, exact, false); field.isAnyOf(Goal, Next, Blocked) && line[0] != ' ' && !isEmpty(value) && !saysMore(label, false) {
			r.add(Entry{Field: field, Text: value, Context: label})
		} else {
			r.keep(line)
		}
	}
	r.flush(true)
}

func (r *reader) section() section {
	if len(r.sections) == 0 {
		return section{}
	}
	return r.sections[len(r.sections)-1]
}

func (r *reader) field() Field { return r.section().field }

// leave ends the sections at or below a level.
func (r *reader) leave(level int) {
	if r.lead != "" && r.open < 0 && r.section().level >= level { // nothing stood under it
		r.add(Entry{Field: r.field(), Text: r.takeLead()})
	}
	r.keep(r.takeLead())
	r.flush(level == 0)
	for len(r.sections) > 0 && r.section().level >= level {
		r.pop()
	}
	r.open, r.topic = -1, r.topic && level == labelLevel
}

func (r *reader) takeLead() (lead string) {
	lead, r.lead = r.lead, ""
	return lead
}

// heading opens a section. One that names no field inherits its parent's.
func (r *reader) heading(level int, name string, isTitle bool) {
	open := r.open
	r.leave(level)
	if "## "+name == endOfSection {
		return
	}
	parent := r.field()
	if box, _, _ := splitCheckbox(name); box != Unplaced { // an item, with its details below it
		r.marked(block{kind: itemBlock, lines: []string{name}}, parent)
		r.sections = append(r.sections, section{level: level, name: text.Shorten(name, maxLabel)})
		return
	}
	if level == 1 && r.title == "" && (isTitle || classify(name, near, r.isBrief) == Unplaced) {
		r.title = name
	}
	allowed := near
	switch {
	case isTitle:
		allowed = exact
	case parent.isAnyOf(Unplaced, overview) && (level > 1 || len(r.entries) > 0):
		allowed = loose
	}
	field := r.classifyUnder(parent, name, allowed)
	s := section{level: level, name: name}
	s.unsaid = !field.isAnyOf(Unplaced, neutral) && name != r.title && saysMore(name, r.isBrief)
	s.reports = !isTitle && (r.section().reports || isStatusName(name) || isLogName(name))
	signed := Unplaced
	if field == Unplaced && parent == Unplaced && name != r.title && !r.isBrief {
		signed = signedField(name)
	}
	switch {
	case signed != Unplaced:
		field, r.lead = signed, name
	case field == neutral || field == Unplaced && parent.isAnyOf(Unplaced, overview):
		s.isStatus = !isTitle && (r.section().isStatus || isStatusName(name))
		if field = Unplaced; name != r.title {
			r.keep(s.heading())
		}
	case field == Unplaced && r.topic && level == labelLevel:
		field, r.open = parent, open
		r.add(Entry{Field: field, Text: name + ":"})
	case field == Unplaced:
		field, r.lead = parent, name
		if status := markedStatus(name); status == Done && parent.isAnyOf(Todo, Next) {
			field = Completed
		}
	case r.topic && field == parent:
		r.open = open
	}
	s.field, s.name = field, text.Shorten(name, maxLabel)
	r.sections = append(r.sections, s)
}

// classifyUnder is classify for a heading below a field. In a report, "Scope" under
// a list of work or of questions is about that list, and is no contract.
func (r *reader) classifyUnder(parent Field, name string, allowed slack) Field {
	field := classify(name, allowed, r.isBrief)
	if field == Scope && !r.isBrief && parent.isAnyOf(Completed, Todo, Next, Questions, Decided) {
		return Unplaced
	}
	return field
}

// paragraph reads lines that may be labels, a table or wrapped prose.
func (r *reader) paragraph(lines []string, beforeList bool) {
	if beforeList && len(lines) > 0 {
		lines = splitLastLabel(lines, r.isBrief)
	}
	for len(lines) > 0 {
		if len(lines) > 1 && isTableRule(lines[1]) {
			end := 2
			for end < len(lines) && strings.Contains(lines[end], "|") {
				end++
			}
			r.table(lines[:end], r.field())
			lines = lines[end:]
			continue
		}
		if name := r.asHeading(lines, beforeList); name != "" {
			r.heading(labelLevel, name, false)
			lines = lines[1:]
			continue
		}
		end := 1
		for end < len(lines) && !startsEntry(lines[end:]) {
			end++
		}
		if b := (block{kind: textBlock, lines: lines[:end]}); !r.marked(b, r.field()) {
			r.prose(b, r.field())
		}
		lines = lines[end:]
	}
}

// asHeading returns the name that a paragraph's first line gives to what follows
// it, or "".
func (r *reader) asHeading(lines []string, beforeList bool) string {
	line := strings.TrimSpace(lines[0])
	if label, rest := splitLabelled(line); label != "" && rest == "" {
		// Plain words and a colon may as well be the start of a sentence.
		if strings.Contains(line, "**") || classify(label, near, r.isBrief) != Unplaced ||
			len(lines) == 1 && (r.section().level == labelLevel || beforeList && r.field() == Todo) {
			return label
		}
	}
	// A bare line is a heading only where the file has no real ones.
	if len(r.sections) > 0 && r.sections[0].level < labelLevel && (r.sections[0].level > 1 || len(r.sections) > 1 && r.sections[1].level < labelLevel) {
		return ""
	}
	if len(strings.Fields(line)) > 5 || text.Width(text.Normal(line)) > 40 || strings.ContainsAny(text.Normal(line), ".。:,`") || markedStatus(line) != Unplaced {
		return ""
	}
	if len(lines) == 1 && beforeList || classify(line, exact, r.isBrief) != Unplaced {
		return line
	}
	return ""
}

// startsEntry tells a new line of a log from the wrapped rest of a sentence.
func startsEntry(lines []string) bool {
	line := strings.TrimSpace(lines[0])
	label, _ := splitLabelled(line)
	box, _, _ := splitCheckbox(line)
	return len(lines) > 1 && isTableRule(lines[1]) || box != Unplaced || signOf(line) != Unplaced ||
		label != "" && (strings.Contains(line, "**") || len(strings.Fields(label)) == 1 || classify(label, exact, false) != Unplaced)
}

// item reads a list item with all that is nested in it.
func (r *reader) item(b block, field Field) {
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
		named = r.classifyUnder(field, cmp.Or(label, line), allowed)
	} else if len(b.children) > 0 {
		named = classify(line, exact, r.isBrief)
	}
	switch {
	case !named.isAnyOf(Unplaced, neutral, overview) && len(line) <= maxLabel:
		r.sections = append(r.sections, section{level: labelLevel + 1, field: named, name: line, unsaid: saysMore(line, r.isBrief)})
		r.children(b, named)
		r.pop()
	case r.hasOwnFields(b.children) || onlyLabel && field.isAnyOf(Todo, Acceptance) && b.children[0].kind != codeBlock:
		if onlyLabel {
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
