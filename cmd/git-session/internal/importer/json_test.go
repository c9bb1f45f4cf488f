package importer

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestOtherToolsJSON(t *testing.T) {
	for _, f := range []form{
		{"a feature list", `[{"description":"door","steps":["open it"],"passes":true},{"description":"flue"}]`, []string{"done: door", "todo: flue", "next: flue"}},
		{"a wrapped one", `{"features":[{"id":"f1","title":"door","status":"in_progress"}]}`, []string{"todo [in_progress]: f1: door", "next: f1: door"}},
		{"Ralph", `{"description":"An oven","userStories":[{"id":"US-1","title":"flue","priority":2,"passes":false},{"id":"US-2","title":"door","priority":1,"passes":true}]}`,
			[]string{"goal: An oven", "done: US-2: door", "todo: US-1: flue", "next: US-1: flue"}},
		{"Task Master", `{"tasks":[{"id":1,"title":"door","status":"review","subtasks":[{"id":1,"title":"hinge","status":"done"},{"id":2,"title":"glass","status":"cancelled"}]}]}`,
			[]string{"done: 1.1: hinge", "skipped: 1.2: glass", "todo [review]: 1: door"}},
		{"its order of work", `{"tasks":[{"id":1,"title":"bell","status":"deferred"},{"id":2,"title":"roof","status":"pending","priority":"high","dependencies":[4]},
			{"id":3,"title":"flue","status":"pending"},{"id":4,"title":"wall","status":"in-progress"}]}`,
			[]string{"todo [in-progress]: 4: wall", "todo: 3: flue", "todo: 2: roof", "todo [deferred]: 1: bell", "next: 4: wall"}},
		{"a bead that waits", `{"id":"b-1","title":"roof","priority":0,"status":"open","dependencies":[{"depends_on_id":"b-2","type":"blocks"}]}
{"id":"b-2","title":"wall","priority":2,"status":"open"}`, []string{"todo: b-2: wall", "todo: b-1: roof", "next: b-2: wall"}},
		{"with tags", `{"extra":{"tasks":[{"id":1,"title":"roof","status":"blocked"}]},"master":{"tasks":[{"id":"1","title":"door","status":"pending"}]}}`,
			[]string{"todo: 1: door", "blocked_item: extra/1: roof", "next: 1: door"}},
		{"beads", `{"id":"b-1","title":"door","priority":2,"status":"closed"}
{"id":"b-2","title":"doors","priority":2,"status":"closed","close_reason":"Duplicate of b-1"}
{"id":"b-3","title":"gone","priority":2,"status":"tombstone"}
{"id":"b-4","title":"flue","priority":0,"created_at":"2030-01-01"}`, []string{"todo: b-4: flue", "done: b-1: door", "skipped: b-2: doors", "next: b-4: flue"}},
		{"glab", `{"iid":3,"title":"An oven","description":"## Acceptance criteria\r\n- It bakes","web_url":"https://example.com/3"}`,
			[]string{"brief goal: An oven", "brief source: https://example.com/3", "brief acceptance: It bakes"}},
		{"gh", `{"title":"An oven"}`, []string{"brief goal: An oven"}},
	} {
		doc, err := ParseJSON(f.content)
		if err != nil || !IsJSON("-", f.content) {
			t.Errorf("%s: %v", f.name, err)
		} else if got := placed(doc); !slices.Equal(got, f.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", f.name, got, f.want)
		}
	}
	if doc, _ := ParseJSON(`{"note":"by noon","features":[{"name":"door","description":"of iron","passes":false}]}`); !strings.Contains(doc.Words(), "note: by noon; description: of iron") {
		t.Errorf("text is lost from %q", doc.Words())
	}
}

func TestOtherJSONIsRefused(t *testing.T) {
	for _, content := range []string{
		`[1, 2]`, `[]`, `{}`, `[{"name":"door"}]`, `{"title":"A schema","description":"of doors","type":"object"}`,
		`{"version":"2.0.0","tasks":[{"label":"build"}]}`, `{"features":[{"type":"Feature"}]}`, "{\"a\":1}\n{\"a\":2}",
	} {
		if _, err := ParseJSON(content); !IsJSON("-", content) || !errors.Is(err, ErrUnknownJSON) {
			t.Errorf("%s gives %v", content, err)
		}
	}
	for _, markdown := range []string{"[x] door", "[the plan](plan.md) says", "[2030-01-01] door"} {
		if IsJSON("notes.md", markdown) {
			t.Errorf("%q is taken for JSON", markdown)
		}
	}
}
