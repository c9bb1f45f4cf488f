package importer

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/width"

	"git-session/cmd/git-session/internal/text"
)

// A form is a way of writing, and all that should be read from it.
type form struct {
	name, content string
	// want is "field: text" for each entry, those of the brief first.
	want []string
}

func parse(t testing.TB, content string) *Document {
	t.Helper()
	doc, err := Parse(text.Clean(content), false)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// placed lists a document's texts as a form's want does.
func placed(doc *Document) []string {
	var got []string
	if doc.Brief.Goal != "" {
		got = append(got, "brief goal: "+doc.Brief.Goal)
	}
	for _, list := range doc.Brief.Lists() {
		for _, entry := range *list.Entries {
			got = append(got, "brief "+list.Name+": "+entry)
		}
	}
	for _, e := range doc.Entries {
		name := string(e.Field)
		if e.Field == Unplaced {
			name = "unplaced"
		}
		if e.Mark != "" {
			name += " [" + e.Mark + "]"
		}
		got = append(got, name+": "+e.Text)
	}
	return got
}

func TestForms(t *testing.T) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			if got := placed(parse(t, f.content)); !slices.Equal(got, f.want) {
				t.Errorf("got  %q\nwant %q", got, f.want)
			}
		})
	}
}

func TestHeadings(t *testing.T) {
	for heading, want := range map[string]Field{
		"🎯 2. Goal (this week)":       Goal,
		"Next goal":                   Goal,
		"Done criteria":               Acceptance,
		"Not done":                    Todo,
		"Failures":                    Tried,
		"Upload failures":             Caution,
		"Traps for the next session":  Caution,
		"Blockers and open questions": Blocked,
		"Goals & non-goals":           Goal,
		"Done vs. remaining":          neutral,
		"Blocking prerequisites":      neutral,
		"Next steps after resuming":   Next,
		"Next.js upgrade":             neutral,
		"Recent changes":              Completed,
		"Schema changes":              Unplaced,
		"Phase 2: Testing":            Unplaced,
		"完了条件":                        Acceptance,
		"未完了":                         Todo,
		"進捗 (Completed)":              Completed,
		"步骤3：验证配置":                    Unplaced,
		"완료 기준":                       Acceptance,
	} {
		if got := classify(heading, loose, false); got != want {
			t.Errorf("%q names %q, want %q", heading, got, want)
		}
	}
}

func TestVariantsGiveTheSameFields(t *testing.T) {
	widen := func(only func(rune) bool) func(string) string {
		return func(s string) string {
			return strings.Map(func(r rune) rune {
				if wide := width.LookupRune(r).Wide(); wide != 0 && only(r) {
					return wide
				}
				return r
			}, s)
		}
	}
	variants := map[string]func(string) string{
		"upper case":             strings.ToUpper,
		"lower case":             strings.ToLower,
		"BOM and CRLF":           func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"full-width spaces":      widen(func(r rune) bool { return r == ' ' }),
		"full-width punctuation": widen(func(r rune) bool { return strings.ContainsRune(":()[]#*|,!?<>", r) }),
		"full-width letters":     widen(func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }),
	}
	fields := func(content string) (names []string) {
		for _, entry := range placed(parse(t, content)) {
			name, _, _ := strings.Cut(entry, ": ")
			names = append(names, name)
		}
		return names
	}
	for name, vary := range variants {
		for _, f := range forms {
			if got, want := fields(vary(f.content)), fields(f.content); !slices.Equal(got, want) {
				t.Errorf("%s in %s:\ngot  %q\nwant %q", f.name, name, got, want)
			}
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	parse(t, nestedList(MaxDepth))
	_, err := Parse("Fine.\n\n"+strings.Repeat("> ", MaxDepth+1)+"deep\n", false)
	if tooDeep, ok := errors.AsType[*DepthError](err); !ok || tooDeep.Line != 3 {
		t.Errorf("got %v, want line 3 to be too deep", err)
	}
}

// checkKept puts a word that names no field into content, and looks for it in the
// result. Words that do name one are rightly replaced by their field.
func checkKept(t *testing.T, content string, at int, asBrief bool) {
	const word = "zanzibar"
	before := content[:at]
	after := content[at:]
	content = before + " " + word + " " + after
	doc, err := Parse(content, asBrief)
	if _, isOurs := renderedKind(content); err != nil || isOurs {
		return
	}
	opening := before[strings.LastIndex(before, "\n")+1:]
	if _, below, _ := strings.Cut(after, "\n"); isTableRule(strings.TrimLeft(strings.SplitN(below, "\n", 2)[0], "> ")) ||
		strings.Contains(opening, "```") || strings.Contains(opening, "~~~") || strings.Contains(opening, "<!--") {
		return // a column's name, a code block's language and a tool's marker are not text
	}
	kept := placed(doc)
	for _, e := range doc.Entries {
		kept = append(kept, e.Context)
	}
	if !strings.Contains(strings.Join(kept, "\n"), word) {
		t.Errorf("%q is lost from %q (as a brief: %v)", word, content, asBrief)
	}
}

func TestNoWordIsLost(t *testing.T) {
	for _, f := range forms {
		for at := range f.content {
			checkKept(t, f.content, at, false)
			checkKept(t, f.content, at, true)
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, form := range forms {
		f.Add(form.content, uint(len(form.content)/2), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, content string, position uint, asBrief bool) {
		_, _ = Parse(content, asBrief) // must not panic, even before it is cleaned
		content = text.Clean(content)
		if at := int(position % uint(len(content)+1)); utf8.ValidString(content[:at]) {
			checkKept(t, content, at, asBrief)
		}
	})
}

func nestedList(depth int) string {
	var list strings.Builder
	for level := range depth {
		list.WriteString(strings.Repeat("  ", level) + "- part: one more level\n")
	}
	return list.String()
}

// BenchmarkParse reads each shape at two sizes. Their rates should be about equal.
func BenchmarkParse(b *testing.B) {
	for _, shape := range []struct{ name, head, repeated string }{
		{"handoff", "", "## Done\n- Packed the crates\n\n## Next steps\n1. Label them\n\n"},
		{"line", "## Done\n", "word "},
		{"items", "## Done\n", "- Packed the crates: all but the last one\n"},
		{"headings", "", "## The crates that stand by the back door\n"},
		{"table", "| Task | Status |\n|-|-|\n", "| Pack the crates | done |\n"},
		{"nested", "", nestedList(MaxDepth)},
		{"rendered", "<!-- git-session:progress -->\n## Next\n- Pack\n", "  one more crate\n"},
	} {
		for _, size := range []struct {
			name  string
			bytes int
		}{{"400KiB", 400 << 10}, {"4MiB", 4 << 20}} {
			b.Run(shape.name+"/"+size.name, func(b *testing.B) {
				content := shape.head + strings.Repeat(shape.repeated, size.bytes/len(shape.repeated))
				b.SetBytes(int64(len(content)))
				for b.Loop() {
					parse(b, content)
				}
			})
		}
	}
}
