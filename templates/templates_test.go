package templates

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func render(source string) (string, error) {
	parsed, err := Parse("test", source)
	if err != nil {
		return "", err
	}
	return parsed.Render(struct {
		Count int    `json:"count"`
		Text  string `json:"text"`
	}{2_000_000, "日本語か\u3099好き"})
}

func TestEveryBuiltInTemplateParses(t *testing.T) {
	for _, name := range Names() {
		if _, err := BuiltIn(name); err != nil {
			t.Error(err)
		}
	}
}

func TestFunctions(t *testing.T) {
	for source, want := range map[string]string{
		`{{ .count }} {{ gt .count 1 }}`:            "2000000 true",
		`{{ trunc 4 .text }} {{ trunc -2 .text }}`:  "日本語か\u3099 好き",
		`{{ seq 3 }}, {{ seq 4 5 }}, {{ until 2 }}`: "1 2 3, 4 5, [0 1]",
		`{{ hang 2 "a\n\nb" }}{{ nindent 1 "c" }}`:  "a\n\n  b\n c",
		`{{ list "a" "b" | join "-" | upper }}`:     "A-B",
	} {
		if got, err := render(source); got != want {
			t.Errorf("%s gave %q, %v", source, got, err)
		}
	}
}

func TestUnsafeAndUnboundedFunctionsFail(t *testing.T) {
	for _, call := range []string{
		`env "HOME"`, `expandenv "$HOME"`, `getHostByName "localhost"`, `randAlpha 3`, `uuidv4`, `genPrivateKey "rsa"`, `now`,
		`repeat .count "x"`, `until .count`, `seq .count`, `untilStep 0 .count 1`, `indent .count "x"`,
		`repeat 10000 (repeat 10000 "x")`,
	} {
		if _, err := render("\n{{ " + call + " }}"); err == nil || !strings.Contains(err.Error(), "test:2") {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func TestMarkdownReadsAsTyped(t *testing.T) {
	tags := regexp.MustCompile(`</?(code|p)>`)
	for _, typed := range []string{
		"Fix __init__.py and a|b.", "_private and other_ names", "match *.go and **/*_test.go", "return Vec<String> or <nil>",
		`split at \. or &amp;`, "see [x](y) and ~~z~~", "__init__.pyを直す", "# not a heading", "<!-- git-session:end -->", "a ` then __b__",
	} {
		var out strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown(typed)), &out); err != nil {
			t.Fatal(err)
		}
		if got := html.UnescapeString(tags.ReplaceAllString(strings.TrimSpace(out.String()), "")); got != typed {
			t.Errorf("%q renders as %q", markdown(typed), got)
		}
	}
	for _, plain := range []string{"tests/test_search.py, a|b and 2 * 3 < 7", "run `rm __x__` first"} {
		if got := markdown(plain); got != plain {
			t.Errorf("%q became %q", plain, got)
		}
	}
}

// Whatever is typed, and whatever else is on its line, it renders as text and keeps its words.
func TestMarkdownIsNeverMarkup(t *testing.T) {
	pieces := []string{"`", "``", "```", "~~~", " ", " ", "word", "<b>", "*", "_", `\`, "[a](b)", "[a]: b", "&lt;", "# ", "<!--"}
	random := rand.New(rand.NewPCG(1, 2))
	typed := func() string {
		var line strings.Builder
		for range 1 + random.IntN(8) {
			line.WriteString(pieces[random.IntN(len(pieces))])
		}
		return oneline(line.String()) + " end"
	}
	for range 3000 {
		first, second, path := oneline(typed()), typed(), typed()
		source := markdown(first) + " (" + markdown(second) + ") " + code(path)
		var out strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &out); err != nil {
			t.Fatal(err)
		}
		rendered := strings.NewReplacer("<p>", "", "</p>", "", "<code>", "", "</code>", "").Replace(out.String())
		bare := strings.NewReplacer("`", "", " ", "", "\n", "").Replace
		if strings.Contains(rendered, "<") || bare(html.UnescapeString(rendered)) != bare(first+"("+second+")"+path) {
			t.Fatalf("%q renders as %q", source, &out)
		}
	}
}
