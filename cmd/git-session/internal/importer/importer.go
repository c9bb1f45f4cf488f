// Package importer reads hand-written handoffs, progress notes, checklists and
// briefs, in English, Japanese, Chinese and Korean. It is pure.
//
// An entry's field comes from its box, its mark, a status field or its heading, and never from a
// word inside its text. Headings are matched by the stems in words.txt. What cannot be placed is kept word for word.
package importer

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// A Field is where a piece of text belongs.
type Field string

// The fields. Those of a brief have the names of [record.Brief.Lists].
const (
	Unplaced Field = ""

	Goal         Field = "goal"
	Source       Field = "source"
	Scope        Field = "scope"
	Inputs       Field = "inputs"
	Deliverables Field = "deliverables"
	Constraints  Field = "constraints"
	Acceptance   Field = "acceptance"
	Verification Field = "verification"
	Questions    Field = "open_questions"
	OutOfScope   Field = "out_of_scope"

	Completed Field = "completed"
	Decided   Field = "decided"
	Next      Field = "next"
	Resume    Field = "resume"
	Blocked   Field = "blocked"
	Tried     Field = "tried"
	Caution   Field = "caution"
	Note      Field = "note"

	// Changed is a list of the files that were changed.
	Changed Field = "changed"

	// Checklist items.
	Todo        Field = "todo"
	Done        Field = "done"
	Skipped     Field = "skipped"
	BlockedItem Field = "blocked_item"

	// overview is the goal of a brief, or of a file with acceptance criteria, that
	// states no other. Else it is unplaced.
	overview Field = "overview"
	// neutral ends the reach of a heading above, without naming a field.
	neutral Field = "neutral"
)

func (f Field) isAnyOf(fields ...Field) bool { return slices.Contains(fields, f) }

// IsItem reports whether the field is a state of a checklist item.
func (f Field) IsItem() bool { return f.isAnyOf(Todo, Done, Skipped, BlockedItem) }

// isContract reports whether only a brief has the field.
func (f Field) isContract() bool {
	return f.isAnyOf(Source, Scope, Inputs, Deliverables, Constraints, Acceptance, OutOfScope)
}

// An Entry is one piece of text.
type Entry struct {
	Field Field
	Text  string
	// Context is what stood around the text: its heading, or the rest of its row.
	Context string
	// Heading is the nearest one.
	Heading string
	// IsReady marks an open item that its tool would start, in this order.
	IsReady bool
	// Mark is a checkbox's mark that means different things to different authors.
	Mark string
	// Reason says why an item is blocked or skipped.
	Reason string
	// Path is the file that an entry of Changed names.
	Path string

	// isPast marks an entry of a log's earlier day.
	isPast bool
	// isBoxed marks an item that has a box or a status of its own, as those of a plan do.
	isBoxed bool
}

// A Document is a file sorted into fields.
type Document struct {
	// Brief holds the contract. For a file that is no brief, it has no goal,
	// verification or questions; those are among the entries.
	Brief   record.Brief
	IsBrief bool
	Entries []Entry
}

// MaxDepth bounds the nesting of lists and quotes.
const MaxDepth = 40

// A DepthError reports nesting beyond [MaxDepth].
type DepthError struct{ Line int }

func (e *DepthError) Error() string {
	return fmt.Sprintf("line %d is nested more than %d deep", e.Line, MaxDepth)
}

// Parse reads Markdown or plain text with LF line ends. With asBrief it is read
// as a brief whatever it looks like.
func Parse(content string, asBrief bool) (*Document, error) {
	if kind, ok := renderedKind(content); ok {
		return assemble(readRendered(content), "", asBrief || kind == "brief"), nil
	}
	source, frontMatter, err := prepare(content)
	if err != nil {
		return nil, err
	}
	blocks := parseBlocks(source)
	if !asBrief {
		blocks = inOrderOfDays(blocks)
	}
	r := read(frontMatter, blocks, asBrief)
	if !asBrief && looksLikeBrief(r.entries) {
		r = read(frontMatter, blocks, true)
		asBrief = true
	}
	for i, e := range r.entries {
		if e.Field.isFact() && isDenied(e.Field, e.Text) {
			r.entries[i].Field = Note
		}
	}
	return assemble(withoutCarriedHeadings(separateNamesakes(r.entries)), r.title, asBrief), nil
}

// Words returns all the text of a document.
func (doc *Document) Words() string {
	words := []string{doc.Brief.Goal}
	for _, list := range doc.Brief.Lists() {
		words = append(words, *list.Entries...)
	}
	for _, e := range doc.Entries {
		words = append(words, e.Text, e.Context)
	}
	return strings.Join(words, "\n")
}

func hasAny(entries []Entry, fields ...Field) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.Field.isAnyOf(fields...) })
}

func looksLikeBrief(entries []Entry) bool {
	return hasAny(entries, Acceptance, OutOfScope, Deliverables) && !hasAny(entries, Completed, Next, Resume, Tried)
}

func assemble(entries []Entry, title string, isBrief bool) *Document {
	doc := &Document{IsBrief: isBrief}
	lists := make(map[Field]*[]string)
	for _, list := range doc.Brief.Lists() {
		if field := Field(list.Name); isBrief || field.isContract() {
			lists[field] = list.Entries
		}
	}
	overviewIsGoal := !hasAny(entries, Goal) && (isBrief || hasAny(entries, Acceptance))
	var goal []string
	for _, e := range entries {
		switch {
		case e.Field == Goal || e.Field == overview && overviewIsGoal:
			goal = append(goal, e.Text)
		case lists[e.Field] != nil:
			*lists[e.Field] = append(*lists[e.Field], e.Text)
		case e.Field == overview:
			doc.Entries = append(doc.Entries, Entry{Field: Unplaced, Text: e.Text, Context: e.Context})
		default:
			doc.Entries = append(doc.Entries, e)
		}
	}
	doc.Brief.Merge(new(record.Brief)) // which drops repeats
	if joined := strings.Join(record.Distinct(goal), "\n"); isBrief {
		doc.Brief.Goal = joined
	} else if joined != "" {
		doc.Entries = slices.Insert(doc.Entries, 0, Entry{Field: Goal, Text: joined})
	}
	doc.placeTitle(title)
	return doc
}

// placeTitle makes a title the goal of a brief that states none, and otherwise
// keeps it where it is least in the way.
func (doc *Document) placeTitle(title string) {
	switch {
	case title == "" || title == doc.Brief.Goal:
	case doc.IsBrief && doc.Brief.Goal == "":
		doc.Brief.Goal = title
	case doc.IsBrief:
		doc.Brief.Source = record.Distinct([]string{title}, doc.Brief.Source)
	case len(doc.Entries) == 0:
		doc.Entries = []Entry{{Field: Unplaced, Text: title}}
	case !strings.Contains(doc.Entries[0].Context, title):
		doc.Entries[0].Context = strings.TrimSuffix(title+"; "+doc.Entries[0].Context, "; ")
	}
}
