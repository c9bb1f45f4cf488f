// Package templates holds git-session's built-in templates and renders them.
//
// A template is Go's text/template with a safe part of Sprig. It receives the
// JSON form of its data, so it uses the same names as a script does:
//
//	Next: {{ (first .progress.next).text | oneline | md }}
package templates

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io"
	"io/fs"
	"strings"
	"sync"
	"text/template"
)

//go:embed *.tmpl
var builtIn embed.FS

// maxOutput bounds what one rendering may produce.
const maxOutput = 64 << 20

var errTooLarge = errors.New("the output is over 64 MiB")

// Names returns the names of the built-in templates.
func Names() []string {
	names, _ := fs.Glob(builtIn, "*.tmpl") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".tmpl")
	}
	return names
}

// Source returns the text of a built-in template.
func Source(name string) (source string, found bool) {
	data, err := builtIn.ReadFile(name + ".tmpl")
	return string(data), err == nil
}

// A Template is ready to render. It is safe for concurrent use.
type Template struct {
	name    string
	execute func(out io.Writer, name string, data any) error
}

var parsedBuiltIn sync.Map // name to *Template

// BuiltIn returns a built-in template, which is parsed once.
func BuiltIn(name string) (*Template, error) {
	if parsed, ok := parsedBuiltIn.Load(name); ok {
		return parsed.(*Template), nil
	}
	source, found := Source(name)
	if !found {
		return nil, fmt.Errorf("no template is named %q", name)
	}
	parsed, err := ParseAs(name, name, source)
	if err == nil {
		parsedBuiltIn.Store(name, parsed)
	}
	return parsed, err
}

// Parse reads a template. Errors give the name and the line.
func Parse(name, source string) (*Template, error) {
	parsed, err := template.New(name).Funcs(functions()).Parse(source)
	if err != nil {
		return nil, err
	}
	return &Template{name, parsed.ExecuteTemplate}, nil
}

// Page is the name of the built-in template that makes a web page.
const Page = "report"

// ParseAs is Parse for a template that stands in for a built-in one. A [Page] escapes every
// text for the place where it stands.
func ParseAs(builtIn, name, source string) (*Template, error) {
	if builtIn != Page {
		return Parse(name, source)
	}
	parsed, err := htmltemplate.New(name).Funcs(functions()).Parse(source)
	if err != nil {
		return nil, err
	}
	return &Template{name, parsed.ExecuteTemplate}, nil
}

// Render executes the template on the JSON form of data.
func (t *Template) Render(data any) (string, error) { return t.RenderPart(t.name, data) }

// RenderPart is Render for one of the templates that t defines.
func (t *Template) RenderPart(name string, data any) (string, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return "", err
	}
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&plain); err != nil {
		return "", err
	}
	var out boundedBuilder
	err = t.execute(&out, name, withIntegers(plain))
	return out.text.String(), err
}

// withIntegers makes whole numbers ints, which a template can compare with its own.
func withIntegers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return int(n)
		}
	case []any:
		for i := range v {
			v[i] = withIntegers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withIntegers(v[key])
		}
	}
	return value
}

type boundedBuilder struct{ text strings.Builder }

func (b *boundedBuilder) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxOutput {
		return 0, errTooLarge
	}
	return b.text.Write(p)
}
