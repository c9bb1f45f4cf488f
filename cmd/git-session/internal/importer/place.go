package importer

import (
	"cmp"
	"slices"
	"strings"
)

// marked places a block whose own checkbox, label or status says where it
// belongs, and reports whether it did.
func (r *reader) marked(b block, section Field) bool {
	line := unwrap(b.lines)
	if state, mark, rest := splitCheckbox(line); state != Unplaced {
		item := Entry{Field: state, Text: rest, Mark: mark, Reason: "marked as skipped"}
		if said, found := shouted(rest); found && !section.isContract() && (state != Done || said.Field == Skipped) {
			item = said
		}
		r.checkbox(b, item, section)
		return true
	}
	if section.isContract() && !r.hasContractLabel(line) {
		return false
	}
	if r.placeShouted(b, section) {
		return true
	}
	if label, rest := splitLabelled(line); label != "" && rest != "" {
		field := r.labelField(label)
		if field.isFact() && isHedged(field, label) {
			r.keep(b.String())
			return true
		}
		// In a list of work or of decisions, "Goal:" and "Tests:" describe one entry.
		describes := field.isAnyOf(overview, neutral, Unplaced) || field.isAnyOf(Goal, Scope) && !r.speaksForDocument(section) ||
			field.isTopicOf(section) && field != Decided && !r.isBrief || field == Changed || field == section && r.lead != "" && field.isFact()
		if field.isAnyOf(Completed, Todo, Blocked, Tried) && isTally(rest) {
			return false
		}
		if !describes && (!r.topic || field != section) {
			isCounted := field == Completed && (strings.ContainsAny(label, "0123456789") || strings.IndexAny(rest, "0123456789") == 0)
			if saysMore(label, r.isBrief) || isCounted || field == Verification && !r.isBrief {
				rest = line
			}
			r.add(Entry{Field: field, Text: block{lines: []string{rest}, children: b.children}.body(), Context: label})
			return true
		}
	}
	return r.placeByStatus(b, section)
}

// placeShouted places a line with no box that says SKIP or BLOCKED, and reports whether it did.
func (r *reader) placeShouted(b block, section Field) bool {
	line := unwrap(b.lines)
	item, found := shouted(line)
	label, _ := splitLabelled(line)
	if !found || r.isBrief || !section.isAnyOf(Unplaced, overview, Completed, Todo, Next) || isStatusName(label) || isAccount("log", label, near) {
		return false
	}
	if item.Field == BlockedItem && section != Todo { // outside a checklist it is no item
		if folded(label) == "blocked" {
			return false
		}
		item = Entry{Field: Blocked, Text: line}
	}
	item.Text = block{lines: []string{item.Text}, children: b.children}.body()
	r.keep(r.takeLead())
	r.add(item)
	return true
}

// labelField returns the field that the label in front of a line names.
func (r *reader) labelField(label string) Field {
	field := classify(label, exact, r.isBrief)
	if field != Unplaced || r.isBrief {
		return field
	}
	// As in "Questions for the owner".
	field = classify(qualifier().Split(folded(label), 2)[0], exact, false)
	if field.isAnyOf(Next, Todo, Questions) {
		return field
	}
	return Unplaced
}

var qualifier = lazyPattern(` (?:for|after) `)

// placeByStatus places a block by a mark such as "✅", and reports whether it did.
func (r *reader) placeByStatus(b block, section Field) bool {
	line := unwrap(b.lines)
	status := cmp.Or(markedStatus(line), statusField(b))
	switch {
	case opensWithNone(line):
		return false
	case status == Done && section == Questions:
		r.add(Entry{Field: Decided, Text: r.withLead(b.body())})
		return true
	case status == Done && section.isAnyOf(Blocked, Caution):
		r.keep(b.String())
		return true
	case !section.isAnyOf(Unplaced, overview, Completed, Todo, Next):
		return false
	}
	label, _ := splitLabelled(line)
	if isStatusName(label) && r.lead == "" && status != BlockedItem || isAccount("log", label, exact) {
		return false // the status of the document, or of nothing that we know
	}
	if s := r.section(); s.isStatus && isStatusLabel(s.name) && len(wordsOf(line)) == 1 && statusOf(line) == BlockedItem {
		r.add(Entry{Field: Blocked, Text: s.name + ": " + b.body()})
		return true
	}
	field := map[Field]Field{Done: Completed, Todo: Todo, Skipped: Skipped, BlockedItem: Blocked}[status]
	switch {
	case field == Unplaced || field == Todo && section == Next || r.isBrief && section.isAnyOf(Unplaced, overview):
		return false
	case field == Completed && section == Todo:
		field = Done
	}
	r.add(Entry{Field: field, Text: r.withLead(b.body()), Reason: "marked as skipped"})
	return true
}

// statusField reads a nested "Status: done".
func statusField(b block) Field {
	for _, child := range b.children {
		if label, value := splitLabelled(unwrap(child.lines)); isStatusLabel(label) {
			return statusOf(value)
		}
	}
	return Unplaced
}

// speaksForDocument reports whether a label here is about the whole of the work.
func (r *reader) speaksForDocument(section Field) bool {
	s := r.section()
	if s.level == 2 && section.isAnyOf(Unplaced, overview) && !r.isBrief && (s.isStatus || isAccount("background", s.name, exact)) {
		return true
	}
	return section == Unplaced && (len(r.sections) <= 1 || s.level >= labelLevel)
}

func (r *reader) hasContractLabel(line string) bool {
	label, _ := splitLabelled(line)
	return classify(label, exact, r.isBrief).isAnyOf(OutOfScope, Scope, Acceptance)
}

func (r *reader) checkbox(b block, item Entry, section Field) {
	nested := r.hasOwnFields(b.children)
	if !nested {
		item.Text = block{lines: []string{item.Text}, children: b.children}.body()
	}
	switch {
	case r.isBrief && isBoilerplate(item.Text):
		r.keep(b.String())
	case section.isContract(), section == Goal && r.isBrief, section == Decided && item.Field == Done, section.isAnyOf(Questions, Blocked) && item.Field == Todo,
		section == Verification && r.isBrief:
		r.add(Entry{Field: section, Text: ordinal().ReplaceAllString(item.Text, "")})
	case section == Decided: // it is yet to be decided
		r.add(Entry{Field: Questions, Text: item.Text})
	default:
		r.addItem(item, section)
	}
	if nested {
		r.children(b, section)
	}
}

// addItem adds a checklist item, which may be a next step or a claim as well.
func (r *reader) addItem(item Entry, section Field) {
	if isPlaceholder(item.Text) {
		r.keep("- " + item.Text)
		return
	}
	r.keep(r.takeLead())
	item.isBoxed = true
	r.add(item)
	if section == Next && item.Field == Todo || section == Verification && item.Field == Done {
		r.add(Entry{Field: section, Text: item.Text})
	}
}

// prose places a block that has no marks of its own in its section's field.
func (r *reader) prose(b block, field Field) {
	body := b.body()
	if field == Unplaced || isPlaceholder(body) {
		r.keep(b.String())
		return
	}
	if field.isContract() || field.isAnyOf(Goal, overview) { // these stay word for word
		r.keep(r.takeLead())
	}
	if label, _ := splitLabelled(body); r.lead != "" && field.isAnyOf(Decided, Tried, Caution, Questions) {
		r.topic = b.kind == textBlock || label != ""
		r.open = -1
	}
	if !isEmpty(body) {
		r.add(Entry{Field: field, Text: r.withLead(body)})
	}
}

func (r *reader) withLead(body string) string {
	if lead := r.takeLead(); lead != "" {
		return lead + " — " + body
	}
	return body
}

// code joins the entry that introduces it. Under a brief's Verification, each of
// its commands is an entry.
func (r *reader) code(b block, field Field) {
	isShell := slices.Contains([]string{"sh", "bash", "shell", "zsh"}, strings.ToLower(b.language))
	switch {
	case field == Unplaced:
		r.keep(b.String())
	case field == Verification && r.isBrief:
		r.keep(r.takeLead())
		for line := range strings.SplitSeq(strings.ReplaceAll(strings.Join(b.lines, "\n"), "\\\n", " "), "\n") {
			line = strings.TrimSpace(line)
			if isShell && line != "" && line[0] != '#' && !strings.Contains(line, "`") {
				line = "`" + line + "`"
			}
			r.add(Entry{Field: field, Text: line})
		}
	case r.open >= 0 && r.entries[r.open].Field == field && len(r.entries[r.open].Text) < maxJoined:
		r.entries[r.open].Text += "\n" + b.String()
	case field == Next && r.lead == "": // commands alone say how, and not what
		r.add(Entry{Field: Resume, Text: strings.Join(b.lines, "\n")})
	default:
		r.add(Entry{Field: field, Text: r.withLead(strings.Join(b.lines, "\n"))})
	}
}

// maxJoined stops an entry from growing without bound.
const maxJoined = 4000

func (r *reader) add(e Entry) {
	e.Text = strings.TrimSpace(e.Text)
	e.isPast = r.isPast
	namesFiles := func(s section) bool { return s.namesFiles }
	if e.Field == Changed || e.Field == Completed && slices.ContainsFunc(r.sections, namesFiles) {
		e.Path = pathIn(e.Text)
	}
	switch {
	case isEmpty(e.Text):
	case r.isPast && e.Field.isOfTheDay() && !e.isBoxed:
		r.keep("- " + strings.TrimPrefix(e.Context+": "+e.Text, ": "))
	case e.Field == Unplaced || isPlaceholder(e.Text) || e.Field.isAnyOf(Blocked, Questions, Next, Todo) && opensWithNone(e.Text):
		r.keep(e.Text)
	case r.topic && !e.Field.IsItem() && r.open >= 0 && r.entries[r.open].Field == e.Field && len(r.entries[r.open].Text) < maxJoined:
		r.entries[r.open].Text += "\n" + e.Text
	default:
		e.Context = strings.Trim(r.contextOf(e.Field)+"; "+e.Context, "; ")
		e.Heading = r.section().name
		r.open = len(r.entries)
		r.entries = append(r.entries, e)
	}
}
