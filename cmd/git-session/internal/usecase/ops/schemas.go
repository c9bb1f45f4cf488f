package ops

import (
	"reflect"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/schema"
)

// SchemaNames lists the schemas.
var SchemaNames = []string{"batch", "packet", "record", "error"}

// Schema returns a JSON Schema, made from the types that the commands use.
func Schema(name string) (s *schema.Schema, err error) {
	switch name {
	case "batch":
		// A line of JSON Lines is one op; a whole document is an array of them.
		op := func() *schema.Schema { return &schema.Schema{Ref: "#/$defs/op"} }
		s = &schema.Schema{AnyOf: []*schema.Schema{op(), {Type: "array", Items: op()}}, Defs: map[string]*schema.Schema{"op": OpSchema()}}
	case "packet":
		s = schema.ForOutput(reflect.TypeFor[packet.Packet]())
	case "record":
		s = schema.ForOutput(reflect.TypeFor[record.Record]())
		s.Required = append(s.Required, "id")
	case "error":
		s = schema.ForOutput(reflect.TypeFor[report.Failure]())
	default:
		return nil, fault.Usage(fault.NotFound, "no schema is named %q", name).Hint("use one of: %s", strings.Join(SchemaNames, ", "))
	}
	s.Schema = schema.Dialect
	s.Title = "git-session " + name
	return s, nil
}

// OpSchema describes one op of a batch.
func OpSchema() *schema.Schema {
	s := &schema.Schema{Type: "object"}
	for _, kind := range Kinds {
		s.AnyOf = append(s.AnyOf, kind.schema())
	}
	return s
}

func (kind Kind) schema() *schema.Schema {
	s := schema.ForInput(reflect.TypeOf(kind.New()))
	s.Description = kind.Help
	s.Properties["op"] = &schema.Schema{Type: "string", Enum: []any{kind.Name}}
	s.Properties["task"] = &schema.Schema{Type: "string", Description: "The task. The default is the current one."}
	s.Required = slices.Insert(s.Required, 0, "op")
	s.PropertyOrder = slices.Insert(s.PropertyOrder, 0, "op", "task")
	return s
}
