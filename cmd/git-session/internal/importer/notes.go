package importer

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// fullNote is the size at which a note stops taking in further sections.
const fullNote = 2000

// keep holds on to text that has no field.
func (r *reader) keep(raw string) {
	if !isEmpty(raw) {
		r.unplaced = append(r.unplaced, raw)
	}
}

// flush makes a note of what a section could not place. Unless the file has
// ended, a heading with nothing under it waits to join the next such text.
//
// An account of the present state is a note by itself. The rest is gathered into
// a few notes, so that it does not crowd out what has a field.
func (r *reader) flush(atEnd bool) {
	last := len(r.unplaced) - 1
	if last < 0 || !atEnd && strings.HasPrefix(r.unplaced[last], "#") {
		return
	}
	s := r.section()
	note := Entry{Field: Unplaced, Text: strings.Join(r.unplaced, "\n"), Context: cmp.Or(s.name, text.Shorten(r.title, maxLabel))}
	note.isPast = r.isPast
	r.unplaced = nil
	switch {
	case s.isStatus && !r.isPast:
		note.Field = Note
	case r.note >= 0 && r.entries[r.note].isPast == r.isPast && len(r.entries[r.note].Text)+len(note.Text) < fullNote:
		if s.field != Unplaced && !strings.HasPrefix(note.Text, "#") {
			note.Text = s.heading() + "\n" + note.Text
		}
		r.entries[r.note].Text += "\n\n" + note.Text
		return
	default:
		r.note = len(r.entries)
	}
	r.entries = append(r.entries, note)
}

// contextOf returns the headings to record with an entry: its own, and any above
// that no entry has carried yet.
func (r *reader) contextOf(field Field) string {
	var names []string
	for i := range r.sections {
		s := &r.sections[i]
		if s.name != "" && (s.unsaid || s.isNoted || i == len(r.sections)-1) {
			names = append(names, s.name)
		}
		s.unsaid = s.unsaid && r.dropsContext(field)
		s.isNoted = s.isNoted && r.dropsContext(field)
	}
	return strings.Join(names, "; ")
}

// dropsContext reports whether a field is made of bare texts.
func (r *reader) dropsContext(field Field) bool {
	return field.isContract() || field.isAnyOf(Goal, overview) || r.isBrief && field.isAnyOf(Verification, Questions)
}

// pop ends the innermost section, and keeps its heading if that would be lost.
func (r *reader) pop() {
	if s := r.section(); s.unsaid {
		r.keep(s.heading())
	}
	r.sections = r.sections[:len(r.sections)-1]
}

// withoutCarriedHeadings takes out of the notes each heading whose text was all placed. The
// entries under it have it in their context.
func withoutCarriedHeadings(entries []Entry) []Entry {
	carried := make(map[string]bool)
	for _, e := range entries {
		if !e.Field.isAnyOf(Unplaced, Note, Goal, overview, Verification, Questions) && !e.Field.isContract() {
			for name := range strings.SplitSeq(e.Context, "; ") {
				carried[name] = true
			}
		}
	}
	for i, e := range entries {
		if e.Field.isAnyOf(Unplaced, Note) {
			entries[i].Text = text.WithoutEmptyHeadings(e.Text, func(name string) bool { return carried[name] && !text.IsStatement(name) })
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Text == "" })
}
