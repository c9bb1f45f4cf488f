package journal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A view is the note on a commit: other people's text, then a paragraph for each
// record, such as
//
//	note 4c19e07 · 2026-03-02 09:40 UTC · Ada
//	  Tag search works
//
// A paragraph is known by its heading and its indented lines, so views can be
// merged and redacted as text, also where git copied them to a rewritten commit.
type view struct {
	foreign    []string
	paragraphs []paragraph
	overflowed bool
	changed    bool
}

type paragraph struct{ kind, id, when, text string }

const (
	separator  = " · "
	timeLayout = "2006-01-02 15:04 UTC"
	indent     = "  "
	moreLine   = "(more records on this commit: git session log)"

	// A full view stops changing, so a busy commit costs no more per record than a
	// quiet one. Handoffs have room of their own, in which the newest stay.
	maxViewBytes    = 8 << 10
	maxHandoffBytes = 32 << 10
)

func newParagraph(r *record.Record, rendered string) paragraph {
	p := paragraph{kind: string(r.Kind), id: record.Short(r.ID), when: r.At.UTC().Format(timeLayout)}
	if r.Kind == record.KindEnd { // it stands in for its handoff
		p.kind = string(record.KindHandoff)
		p.id = record.Short(r.Target)
	}
	title, body, _ := strings.Cut(text.Clean(rendered), "\n")
	p.text = p.kind + " " + p.id + separator + p.when
	title = strings.TrimSpace(title)
	if title != "" {
		p.text += separator + title
	}
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \t\n")
		if line != "" {
			p.text += "\n" + indent + line
		}
	}
	return p
}

func parseHeading(line string) (paragraph, bool) {
	name, rest, _ := strings.Cut(line, separator)
	when, _, _ := strings.Cut(rest, separator)
	kind, id, _ := strings.Cut(name, " ")
	if kind == "" || len(id) != record.ShortLength || strings.Trim(id, "0123456789abcdef") != "" {
		return paragraph{}, false
	}
	_, err := time.Parse(timeLayout, when)
	return paragraph{kind, id, when, line}, err == nil
}

func parseView(note []byte) *view {
	v := new(view)
	var open *string // the block that the next line may continue
	var ours bool
	for line := range strings.SplitSeq(strings.TrimSuffix(string(note), "\n"), "\n") {
		switch p, isHeading := parseHeading(line); {
		case isHeading:
			v.paragraphs = append(v.paragraphs, p)
			open = &v.paragraphs[len(v.paragraphs)-1].text
			ours = true
		case line == "" || line == moreLine:
			open = nil
			v.overflowed = v.overflowed || line == moreLine
		case open != nil && (!ours || strings.HasPrefix(line, indent)):
			*open += "\n" + line
		default:
			v.foreign = append(v.foreign, line)
			open = &v.foreign[len(v.foreign)-1]
			ours = false
		}
	}
	return v
}

func (v *view) has(id string) bool {
	return slices.ContainsFunc(v.paragraphs, func(p paragraph) bool { return p.id == id })
}

func (v *view) textOf(id string) string {
	if i := slices.IndexFunc(v.paragraphs, func(p paragraph) bool { return p.id == id }); i >= 0 {
		return v.paragraphs[i].text
	}
	return ""
}

// add keeps the paragraph that is there, unless p is that one with more lines.
func (v *view) add(p paragraph) {
	if old := v.textOf(p.id); old != "" && !strings.HasPrefix(p.text, old+"\n") {
		return
	}
	v.remove(func(id string) bool { return id == p.id })
	v.paragraphs = append(v.paragraphs, p)
	slices.SortStableFunc(v.paragraphs, func(a, b paragraph) int { return cmp.Compare(a.when, b.when) })
	wasOverflowed := v.overflowed
	v.fit()
	v.changed = v.changed || v.has(p.id) || v.overflowed != wasOverflowed
}

// fit keeps the earliest records and the latest handoffs, at least one of each.
func (v *view) fit() {
	isHandoff := func(p paragraph) bool { return p.kind == string(record.KindHandoff) }
	keepFirst := func(counts func(paragraph) bool, limit int) {
		size := 0
		v.paragraphs = slices.DeleteFunc(v.paragraphs, func(p paragraph) bool {
			if !counts(p) {
				return false
			}
			tooMuch := size > 0 && size+len(p.text) > limit
			size += len(p.text)
			v.overflowed = v.overflowed || tooMuch
			return tooMuch
		})
	}
	keepFirst(func(p paragraph) bool { return !isHandoff(p) }, maxViewBytes)
	slices.Reverse(v.paragraphs)
	keepFirst(isHandoff, maxHandoffBytes)
	slices.Reverse(v.paragraphs)
}

func (v *view) remove(gone func(id string) bool) {
	before := len(v.paragraphs)
	v.paragraphs = slices.DeleteFunc(v.paragraphs, func(p paragraph) bool { return gone(p.id) })
	v.changed = v.changed || len(v.paragraphs) != before
}

// removeStrays removes lines of ours that "git notes merge -s cat_sort_uniq" has
// parted from their heading.
func (v *view) removeStrays(ours map[string]bool) {
	for i, block := range v.foreign {
		lines := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool { return ours[line] })
		v.foreign[i] = strings.Join(lines, "\n")
		v.changed = v.changed || v.foreign[i] != block
	}
	v.foreign = slices.DeleteFunc(v.foreign, func(block string) bool { return block == "" })
}

// unite adds what other has and v lacks.
func (v *view) unite(other *view) {
	for _, block := range other.foreign {
		if !slices.Contains(v.foreign, block) {
			v.foreign = append(v.foreign, block)
			v.changed = true
		}
	}
	for _, p := range other.paragraphs {
		v.add(p)
	}
}

// encode returns nil for an empty view.
func (v *view) encode() []byte {
	blocks := slices.Clone(v.foreign)
	for _, p := range v.paragraphs {
		blocks = append(blocks, p.text)
	}
	if v.overflowed {
		blocks = append(blocks, moreLine)
	}
	if len(blocks) == 0 {
		return nil
	}
	return []byte(strings.Join(blocks, "\n\n") + "\n")
}
