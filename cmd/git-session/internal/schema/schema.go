// Package schema makes JSON Schemas (2020-12) from Go types, and validates JSON
// against schemas.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Dialect is the value of "$schema".
const Dialect = "https://json-schema.org/draft/2020-12/schema"

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// ForInput describes a request. Unknown fields are errors, and a list may be
// given as one value. Descriptions come from the help tags that the flags use.
func ForInput(t reflect.Type) *Schema { return forType(t, true) }

// ForOutput describes a result. Later releases may add fields to it.
func ForOutput(t reflect.Type) *Schema { return forType(t, false) }

func forType(t reflect.Type, isInput bool) *Schema {
	s, err := jsonschema.ForType(t, nil)
	if err != nil {
		panic(err) // the types are ours, and a test makes every schema
	}
	refine(s, t, isInput)
	return s
}

func refine(s *Schema, t reflect.Type, isInput bool) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(s.Types) == 2 && s.Types[0] == "null" { // nothing that we write or take is null
		s.Type = s.Types[1]
		s.Types = nil
	}
	switch {
	case t.Kind() == reflect.Slice && s.Items != nil:
		refine(s.Items, t.Elem(), isInput)
		if isInput && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			s.Type = ""
			s.Types = []string{"string", "array"}
		}
	case t.Kind() == reflect.Struct && s.Properties != nil:
		if !isInput {
			s.AdditionalProperties = nil
		}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := s.Properties[name]; property != nil {
				refine(property, field.Type, isInput)
				property.Description = field.Tag.Get("help")
				for _, value := range strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
					property.Enum = append(property.Enum, value)
				}
			}
		}
	}
}

// A Validator checks JSON against one schema. It is safe for concurrent use.
type Validator struct{ resolved *jsonschema.Resolved }

// New returns a validator for s. It follows no remote reference.
func New(s *Schema) (*Validator, error) {
	resolved, err := s.Resolve(nil)
	return &Validator{resolved}, err
}

// Compile reads a schema's JSON.
func Compile(source []byte) (*Validator, error) {
	s := new(Schema)
	if err := json.Unmarshal(source, s); err != nil {
		return nil, err
	}
	if s.Schema != "" && s.Schema != Dialect && !strings.HasSuffix(s.Schema, "//json-schema.org/draft-07/schema#") {
		return nil, fmt.Errorf("cannot validate by %s", s.Schema)
	}
	if err := checkUsable(source); err != nil {
		return nil, err
	}
	return New(s)
}

// Check says why data is not valid, or returns nil.
func (v *Validator) Check(data []byte) error {
	var instance any
	if err := json.Unmarshal(data, &instance); err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if err := v.resolved.Validate(instance); err != nil {
		return errors.New(strings.NewReplacer("validating root: ", "", "validating ", "at ").Replace(err.Error()))
	}
	return nil
}

// Explain lists all that is wrong with an object that a request's schema refuses,
// each with its field and what was expected. The validator stops at the first.
func (v *Validator) Explain(data []byte) []string {
	s := v.resolved.Schema()
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil {
		return []string{"expected a JSON object"}
	}
	var problems []string
	for _, name := range s.Required {
		if _, present := fields[name]; !present {
			problems = append(problems, fmt.Sprintf("field %q is missing: expected %s", name, expected(s.Properties[name])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		property := s.Properties[name]
		if property == nil {
			problems = append(problems, fmt.Sprintf("field %q is unknown: expected one of %s", name, strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")))
		} else if single, err := New(property.CloneSchemas()); err != nil || single.Check(fields[name]) != nil {
			problems = append(problems, fmt.Sprintf("field %q is %.40s: expected %s", name, fields[name], expected(property)))
		}
	}
	return problems
}

func expected(s *Schema) string {
	switch s.Type {
	case "":
		return "a string or an array of strings"
	case "boolean":
		return "true or false"
	case "integer", "array", "object":
		return "an " + s.Type
	}
	return "a " + s.Type
}
