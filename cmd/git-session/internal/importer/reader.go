package importer

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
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
	// unsaid marks a name that says more than its field, until an entry carries it.
	unsaid bool
	// namesFiles marks a list of changed files, whatever its field.
	namesFiles bool
	// isNoted marks a name that went into a note, until an entry carries it too.
	isNoted bool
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
	// isPast says that the block being read is of an earlier day of a log.
	isPast bool
	// isBeforeList says that the paragraph being read is followed by a list in its section.
	isBeforeList bool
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
	blocks = withLabelAsTitle(blocks)
	titled := hasTitle(blocks)
	for i, b := range blocks {
		if b.isPast != r.isPast {
			r.leave(cmp.Or(b.level, labelLevel))
			r.isPast = b.isPast
		}
		switch b.kind {
		case headingBlock:
			r.heading(b.level, unwrap(b.lines), titled && b.level == 1)
		case textBlock:
			// Prose that closes a list, such as a signature, is not one more step or blocker.
			isLast := i+1 == len(blocks) || blocks[i+1].kind == headingBlock || blocks[i+1].kind == ruleBlock
			if isLast && i > 0 && blocks[i-1].kind == itemBlock && r.field().isAnyOf(Next, Blocked) {
				r.sections = append(r.sections, section{level: labelLevel})
			}
			r.isBeforeList = isBeforeList(blocks[i+1:])
			r.paragraph(b.lines, i+1 < len(blocks) && blocks[i+1].kind == itemBlock)
		case itemBlock:
			r.item(b, r.field())
		case codeBlock:
			r.code(b, r.field())
		case ruleBlock:
			r.leave(labelLevel)
			if r.field().isAnyOf(Next, Completed) { // what follows is a footer, until a heading says otherwise
				r.sections = append(r.sections, section{level: labelLevel})
			}
		}
	}
	r.leave(0)
	r.flush(true)
	return r
}

func isBeforeList(following []block) bool {
	const reach = 8
	for _, b := range list.First(following, reach) {
		if b.kind != textBlock {
			return b.kind == itemBlock
		}
	}
	return false
}

// withLabelAsTitle makes a heading of a "TODO:" that opens a file, so that it
// reaches past the labels below it.
func withLabelAsTitle(blocks []block) []block {
	if len(blocks) == 0 || blocks[0].kind != textBlock || len(blocks[0].lines) == 0 ||
		slices.ContainsFunc(blocks, func(b block) bool { return b.kind == headingBlock }) {
		return blocks
	}
	first := blocks[0].lines
	if label, rest := splitLabelled(first[0]); rest != "" || classify(label, exact, false) != Todo {
		return blocks
	}
	return slices.Concat([]block{{kind: headingBlock, level: 1, lines: first[:1]}, {kind: textBlock, lines: first[1:]}}, blocks[1:])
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
	r.open = -1
	r.topic = r.topic && level == labelLevel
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
	field := r.unlessInDoubt(r.classifyUnder(parent, name, allowed, level == labelLevel), parent, name)
	s := section{level: level, name: name}
	s.namesFiles = parent == Completed && classify(name, exact, false) == Changed
	s.unsaid = !field.isAnyOf(Unplaced, neutral) && name != r.title && saysMore(name, r.isBrief)
	signed := Unplaced
	if field == Unplaced && parent == Unplaced && name != r.title && !r.isBrief {
		signed = signedField(name)
	}
	if signed == Completed && isHedged(signed, name) {
		signed = Unplaced
	}
	switch {
	case signed != Unplaced:
		field = signed
		r.lead = name
	case field == neutral || field == Unplaced && parent.isAnyOf(Unplaced, overview):
		s.isStatus = !isTitle && (r.section().isStatus || isStatusName(name))
		field = Unplaced
		if name != r.title {
			r.keep(s.heading())
			s.isNoted = true
		}
	case field == Unplaced && r.topic && level == labelLevel:
		field = parent
		r.open = open
		r.add(Entry{Field: field, Text: name + ":"})
	case field == Unplaced:
		field = parent
		r.lead = name
		if status := markedStatus(name); status == Done && parent.isAnyOf(Todo, Next) && !isHedged(Completed, name) {
			field = Completed
		}
	case r.topic && field == parent:
		r.open = open
	}
	s.field = field
	s.name = text.Shorten(name, maxLabel)
	r.sections = append(r.sections, s)
	if field == Goal && !isTitle {
		r.goalInHeading(name)
	}
}

// goalInHeading reads the heading just opened, if it is like "Goal: Ship it".
func (r *reader) goalInHeading(name string) {
	if label, rest := splitLabelled(name); rest != "" && classify(label, near, r.isBrief) == Goal {
		r.sections[len(r.sections)-1].unsaid = saysMore(label, r.isBrief)
		r.add(Entry{Field: Goal, Text: rest})
	}
}
