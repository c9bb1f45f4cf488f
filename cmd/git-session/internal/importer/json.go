package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// ErrUnknownJSON reports JSON of a shape that no tool we know of writes.
var ErrUnknownJSON = errors.New("it is none of an issue from gh or glab, feature_list.json, Ralph's prd.json, Task Master's tasks.json and beads' issues.jsonl")

var jsonListOpening = lazyPattern(`^\[\s*(?:\{\s*"|"[^"\n]*"\s*,|\]\s*$)`)

// IsJSON reports whether a file is meant as JSON rather than Markdown.
func IsJSON(name, content string) bool {
	content = strings.TrimSpace(content)
	return strings.HasPrefix(content, "{") || slices.Contains([]string{".json", ".jsonl"}, strings.ToLower(path.Ext(name))) ||
		strings.HasPrefix(content, "[") && (jsonListOpening().MatchString(content) || json.Valid([]byte(content)))
}

// An object is a JSON object of some other tool's, whose members we know only in part.
type object map[string]json.RawMessage

func (o object) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return o[name] != nil })
}

// text returns a member that is a string or a number.
func (o object) text(name string) string {
	var s string
	if json.Unmarshal(o[name], &s) != nil {
		var number json.Number
		_ = json.Unmarshal(o[name], &number) // any other value has no text
		s = number.String()
	}
	return strings.TrimSpace(text.Clean(s))
}

// list returns a member that is a list of objects, or nil.
func (o object) list(name string) (list []object) {
	if json.Unmarshal(o[name], &list) != nil {
		return nil
	}
	return list
}

// rest gives the members that have no field, so that none is lost.
func (o object) rest(placed ...string) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		var compact bytes.Buffer
		_ = json.Compact(&compact, o[name]) // it has been decoded once
		if value := cmp.Or(o.text(name), compact.String()); !slices.Contains(placed, name) && !slices.Contains([]string{`""`, "[]", "{}", "null"}, value) {
			members = append(members, text.Clean(name+": "+value))
		}
	}
	return strings.Join(members, "; ")
}

// ParseJSON reads an issue, or another tool's list of work. It fails with [ErrUnknownJSON] for
// any other.
func ParseJSON(content string) (*Document, error) {
	var list []object
	if strings.HasPrefix(strings.TrimSpace(content), "[") {
		err := json.Unmarshal([]byte(content), &list)
		if _, isOtherShape := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isOtherShape {
			return nil, err
		}
		if len(list) > 0 && isBead(list[0]) { // as bd list --json gives them
			return beads(list)
		}
		return featureList(nil, list)
	}
	for decoder := json.NewDecoder(strings.NewReader(content)); ; {
		var next object
		err := decoder.Decode(&next)
		if _, isOtherShape := errors.AsType[*json.UnmarshalTypeError](err); isOtherShape || errors.Is(err, io.EOF) && list == nil {
			return nil, ErrUnknownJSON
		} else if errors.Is(err, io.EOF) {
			return parseObjects(list)
		} else if err != nil {
			return nil, err
		}
		list = append(list, next)
	}
}

func parseObjects(list []object) (*Document, error) {
	switch top := list[0]; {
	case len(list) > 1:
		return beads(list)
	case top.has("iid", "web_url") && top.has("title"):
		return issue(top.text("title"), top.text("description"), top.text("web_url"))
	case top.has("userStories"):
		return ralph(top)
	case top.has("features"):
		return featureList(top, top.list("features"))
	case isBead(top):
		return beads(list)
	case isGitHubIssue(top):
		return issue(top.text("title"), top.text("body"), top.text("url"))
	}
	return taskMaster(list[0])
}

// isGitHubIssue takes a title with no body only from an object that says nothing else at length.
func isGitHubIssue(o object) bool {
	const fields = " title body url id number state labels author assignees milestone createdAt updatedAt "
	isForeign := func(name string) bool { return !isListed(fields, name) }
	hasText := func(name string) bool { return bytes.HasPrefix(o[name], []byte(`"`)) && o.text(name) != "" }
	return (hasText("title") || hasText("body")) && (o.has("body") || !slices.ContainsFunc(slices.Collect(maps.Keys(o)), isForeign))
}

// issue reads one as a brief. Its title is the goal, unless the body states one.
func issue(title, body, url string) (*Document, error) {
	doc, err := Parse(body, true)
	if err != nil {
		return nil, err
	}
	doc.placeTitle(text.OneLine(title))
	if url != "" {
		doc.Brief.Source = slices.Insert(doc.Brief.Source, 0, text.OneLine(url))
	}
	return doc, nil
}
