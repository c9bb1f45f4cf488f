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

// releasedDir has a folder for each release, which that release wrote. Never regenerate one.
const releasedDir = "testdata/released"

// TestTheReleasedSurfaceStays fails if a command, flag, exit code, JSON key, template
// field or MCP argument of a release has gone, or has changed its type.
func TestTheReleasedSurfaceStays(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"e00ac05", "0f72148"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			s := &surface{world: newWorld(t, t.TempDir(), "a"), facts: make(map[string]bool)}
			var err error
			s.dir, err = filepath.Abs(filepath.Join(releasedDir, release))
			s.check(err)
			s.addCommands()
			s.addSchemas()
			s.addTools(t)
			s.addTour()
			for _, fact := range s.releasedLines("surface.txt") {
				if !s.facts[fact] {
					t.Errorf("gone: %s", fact)
				}
			}
			s.renderTemplates(t)
		})
	}
}

// renderTemplates uses each template of the release as a template of the user's.
func (s *surface) renderTemplates(t *testing.T) {
	expect := func(what, out string) {
		if out == "" || strings.Contains(out, "<no value>") || strings.Contains(out, "using the built-in") {
			t.Errorf("%s renders as:\n%s", what, out)
		}
	}
	s.sh("a", "git switch -q topic")
	templates, err := filepath.Glob(filepath.Join(s.dir, "*.tmpl"))
	s.check(err)
	for _, template := range templates {
		expect(template, s.sh("a", fmt.Sprintf("git session render %q", template)))
	}

	// These do not take the packet, and so run only in the place of a built-in one.
	overrides := filepath.Join(s.dir, "overrides")
	if _, err := os.Stat(overrides); err == nil {
		s.sh("a", fmt.Sprintf("cp -R %q .gitsession.d && git session trust --yes", overrides))
		expect("note", s.sh("a", "git session note Overridden 2>&1 && git notes --ref session show"))
		expect("report", s.sh("a", "git session report --html ../report.html 2>&1 && cat ../report.html"))
	}
}

// A surface is what a program can rely on, as one line for each fact.
type surface struct {
	*world
	// dir holds the release's files.
	dir   string
	facts map[string]bool
}

func (s *surface) add(words ...string) { s.facts[strings.Join(words, " ")] = true }

func (s *surface) releasedLines(name string) []string {
	content, err := os.ReadFile(filepath.Join(s.dir, name))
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
	s.addUnlistedArguments(t, client)
	for resource, err := range client.Resources(t.Context(), nil) {
		s.check(err)
		s.add("resource", resource.URI)
	}
}

// addUnlistedArguments finds those that a tool takes though its schema leaves them out. Each is sent
// beside a made-up one, which keeps the tool from running, and has to be the only one refused.
func (s *surface) addUnlistedArguments(t *testing.T, client *mcp.ClientSession) {
	values := map[string]string{"string": `"x"`, "boolean": "true", "integer": "1", "array": "[]"}
	argument := regexp.MustCompile(`^tool (\w+) \.(\w+)(\[\])? (string|boolean|integer|array)$`)
	for _, fact := range s.releasedLines("surface.txt") {
		match := argument.FindStringSubmatch(fact)
		if match == nil || s.facts[fact] {
			continue
		}
		value := values[match[4]]
		if match[3] != "" {
			value = "[" + value + "]"
		}
		arguments := fmt.Sprintf(`{"made_up":1,%q:%s}`, match[2], value)
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: match[1], Arguments: json.RawMessage(arguments)})
		s.check(err)
		refusal := result.Content[0].(*mcp.TextContent).Text
		s.facts[fact] = strings.Contains(refusal, `field \"made_up\"`) && !strings.Contains(refusal, `field \"`+match[2])
	}
	// The ops of record are checked by the schema of batch.
	for _, op := range s.decodeSchema([]byte(s.sh("a", "git session schema batch"))).Defs["op"].AnyOf {
		s.addSchema("tool record .ops[]", op)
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
