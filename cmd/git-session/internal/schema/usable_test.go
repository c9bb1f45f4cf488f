package schema

import (
	"strings"
	"testing"
)

func TestCompileRefusesWhatCannotBeUsed(t *testing.T) {
	for source, want := range map[string]string{
		`{"$ref":"#"}`: "leads back",
		`{"properties":{"x":{"$ref":"#/$defs/a"}},"$defs":{"a":{"$ref":"#/$defs/b"},"b":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/a"}]}}}`: "leads back",
		`{"$defs":{"a":{"$anchor":"loop","not":{"$ref":"#loop"}}}}`:                                                                         "leads back",
		`{"$id":"https://example.com/r","$defs":{"a":{"$id":"a","$ref":"r"}},"$ref":"a"}`:                                                   "leads back",
		`{"type":"Object"}`: `"Object" is none of`,
		`{"properties":{"a":{"items":{"type":["string","int"]}}}}`:                 `at #/properties/a/items, the type "int"`,
		`{"properties":{"type":{"type":"string"},"child":{"$ref":"#"}}}`:           "",
		`{"items":{"$ref":"#"},"default":{"type":"any"},"enum":[{"$ref":"#"}]}`:    "",
		`{"allOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/a"}],"$defs":{"a":true}}`: "",
	} {
		_, err := Compile([]byte(source))
		if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}
