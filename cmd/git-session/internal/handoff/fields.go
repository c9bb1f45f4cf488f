package handoff

import "strings"

// Fields are the parts of a handoff that a clone with no notes can still show, or the
// labels under which a block has them.
type Fields struct{ Summary, Next, Verify string }

// usualLabels are those of a block whose marker names no others.
var usualLabels = Fields{Summary: "Progress:", Next: "Next:", Verify: "Verify:"}

// noNextInFormat1 stands for a missing Next in a block of release e00ac05.
const noNextInFormat1 = "(not recorded)"

// Probes are texts that no handoff holds. Rendered in place of the real ones, they
// show where a template puts each.
var Probes = Fields{Summary: "\ue000", Next: "\ue001", Verify: "\ue002"}

type namedField struct {
	name  string
	value *string
}

func (f *Fields) byName() []namedField {
	return []namedField{{"summary", &f.Summary}, {"next", &f.Next}, {"verify", &f.Verify}}
}

// LabelsIn returns what stands before each of [Probes] in a body: the start of its
// line, with the line above if that has no words. A field that is not there has no label.
func LabelsIn(body string) Fields {
	body = withoutBlankLines(body)
	labelOf := func(probe string) string {
		before, _, found := strings.Cut(body, probe)
		if !found {
			return ""
		}
		start := strings.LastIndexByte(before, '\n')
		if start > 0 && Words(before[start:]) == "" {
			start = strings.LastIndexByte(before[:start], '\n')
		}
		return strings.TrimSpace(before[start:])
	}
	return Fields{Summary: labelOf(Probes.Summary), Next: labelOf(Probes.Next), Verify: labelOf(Probes.Verify)}
}

// Fields reads the line that follows each label.
func (b *Block) Fields() Fields {
	body := withoutBlankLines(b.Body)
	after := func(label string) string {
		_, rest, found := strings.Cut(body, "\n"+label)
		if !found || label == "" {
			return ""
		}
		line, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		return line
	}
	return Fields{
		Summary: after(b.Labels.Summary),
		Next:    strings.TrimSuffix(after(b.Labels.Next), noNextInFormat1),
		Verify:  after(b.Labels.Verify),
	}
}

// withoutBlankLines puts a line feed before each line that is left.
func withoutBlankLines(body string) string {
	var kept strings.Builder
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if line != "" {
			kept.WriteString("\n" + line)
		}
	}
	return kept.String()
}
