package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/schema"
)

// The files in releasedDir were written by release e00ac05. Never regenerate them.
const releasedDir = "testdata/released/"

// TestTheReleasedSurfaceStays fails if a command, flag, exit code, JSON key, template
// field or MCP argument of the release has gone, or has changed its type.
func TestTheReleasedSurfaceStays(t *testing.T) {
	t.Parallel()
	s := &surface{world: newWorld(t, t.TempDir(), "a"), facts: make(map[string]bool)}
	s.addCommands()
	s.addSchemas()
	s.addTools(t)
	s.addTour()
	for _, fact := range s.releasedLines("surface.txt") {
		if !s.facts[fact] {
			t.Errorf("gone: %s", fact)
		}
	}

	// Each template of the release is now a template of the user's.
	s.sh("a", "git switch -q topic")
	templates, err := filepath.Glob(releasedDir + "*.tmpl")
	s.check(err)
	for _, template := range templates {
		path, err := filepath.Abs(template)
		s.check(err)
		if out := s.sh("a", fmt.Sprintf("git session render %q", path)); out == "" || strings.Contains(out, "<no value>") {
			t.Errorf("%s renders as:\n%s", template, out)
		}
	}
}

// A surface is what a program can rely on, as one line for each fact.
type surface struct {
	*world
	facts map[string]bool
}

func (s *surface) add(words ...string) { s.facts[strings.Join(words, " ")] = true }

func (s *surface) releasedLines(name string) []string {
	content, err := os.ReadFile(releasedDir + name)
	s.check(err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func (s *surface) addCommands() {
	option := regexp.MustCompile(`(?m)^  ((?:-\w, )?--[a-z-]+(?: [A-Z]+\b)?|[A-Z]+\b)`)
	for line := range strings.Lines(s.sh("a", "git session complete -- ''")) {
		command, _, _ := strings.Cut(line, "\t")
		s.add("command", command)
		for _, match := range option.FindAllStringSubmatch(s.sh("a", "git session "+command+" -h"), -1) {
			s.add("command", command, match[1])
		}
	}
}

func (s *surface) addSchemas() {
	for _, name := range []string{"packet", "record", "batch", "error"} {
		s.addSchema("schema "+name+" ", s.decodeSchema([]byte(s.sh("a", "git session schema "+name))))
	}
}

func (s *surface) decodeSchema(document []byte) *schema.Schema {
	decoded := new(schema.Schema)
	s.check(json.Unmarshal(document, decoded))
	return decoded
}

func (s *surface) addSchema(path string, node *schema.Schema) {
	for _, kind := range append(node.Types, node.Type) {
		if kind != "" {
			s.add(path, kind)
		}
	}
	for _, value := range node.Enum {
		s.add(path, "=", fmt.Sprint(value))
	}
	for name, property := range node.Properties {
		s.addSchema(path+"."+name, property)
	}
	if node.Items != nil {
		s.addSchema(path+"[]", node.Items)
	}
	if op := node.Defs["op"]; op != nil {
		for _, kind := range op.AnyOf {
			s.addSchema(path+fmt.Sprint(kind.Properties["op"].Enum[0]), kind)
		}
	}
}

func (s *surface) addTools(t *testing.T) {
	transport := &mcp.CommandTransport{Command: s.command("a", "git", "session", "mcp")}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	s.check(err)
	defer client.Close()
	for tool, err := range client.Tools(t.Context(), nil) {
		s.check(err)
		document, err := json.Marshal(tool.InputSchema)
		s.check(err)
		s.addSchema("tool "+tool.Name+" ", s.decodeSchema(document))
	}
	for resource, err := range client.Resources(t.Context(), nil) {
		s.check(err)
		s.add("resource", resource.URI)
	}
}

// addTour runs every command, and notes its exit status and the keys that it prints.
func (s *surface) addTour() {
	command := regexp.MustCompile(`git session (\w+)[^&]*--json`)
	for i, line := range s.releasedLines("tour.sh") {
		cmd := s.command("a", "sh", "-c", line)
		out, _ := cmd.Output() // the status is a fact like the others
		s.add("tour line", fmt.Sprint(i+1), "exits", fmt.Sprint(cmd.ProcessState.ExitCode()))
		if match := command.FindStringSubmatch(line); match != nil {
			var document any
			s.check(json.Unmarshal(out[max(0, slices.Index(out, '{')):], &document))
			s.addValue("json "+match[1]+" ", document)
		}
	}
}

func (s *surface) addValue(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		if !strings.HasSuffix(path, ".omitted") { // its keys depend on the budget
			for name, member := range value {
				s.addValue(path+"."+name, member)
			}
		}
	case []any:
		s.add(path, "list")
		for _, element := range value {
			s.addValue(path+"[]", element)
		}
	default:
		s.add(path, fmt.Sprintf("%T", value))
	}
}
