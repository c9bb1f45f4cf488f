package agent

import (
	"encoding/json"
	"testing"
)

func TestChangesFiles(t *testing.T) {
	for input, want := range map[string]bool{
		`{"tool_name":"Edit"}`:                                                         true,
		`{"tool_name":"write_file"}`:                                                   true,
		`{"tool_name":"Read","tool_input":{"file_path":"a"}}`:                          false,
		`{"tool_name":"Bash","tool_input":{"command":"cd x && echo a >b"}}`:            true,
		`{"tool_name":"Bash","tool_input":{"command":"grep -i x y 2>&1 >/dev/null"}}`:  false,
		`{"tool_name":"Bash","tool_input":{"command":"git session note \"a > b\""}}`:   false,
		`{"toolName":"bash","toolArgs":"{\"command\":\"git mv a b\"}","sessionId":12}`: true,
	} {
		if got := parsePayload([]byte(input)).toolCall().changesFiles(); got != want {
			t.Errorf("%s: %t", input, got)
		}
	}
}

func FuzzAnyPayloadGivesStrictJSON(f *testing.F) {
	f.Add(`{"session_id":"a\"\u001b\u009b","tool_input":{"command":"git"},"workspace_roots":[]}`)
	f.Add("\ufeff" + `{"toolArgs":"null","loop_count":"x"}`)
	f.Fuzz(func(t *testing.T, input string) {
		p := parsePayload([]byte(input))
		_ = p.toolCall().changesFiles()
		_ = p.dir()
		_ = p.toolCall().exitCode()
		_ = p.asked() + p.said()
		for _, c := range clients {
			h := &hook{client: c, payload: p}
			for _, out := range []string{h.context(Start, "text"+input), h.block(input)} {
				var keys map[string]json.RawMessage
				if err := json.Unmarshal([]byte(out), &keys); err != nil || len(keys) > 2 {
					t.Fatalf("%s gets %q", c.name, out)
				}
			}
		}
	})
}

func FuzzSetUpKeepsASettingsFileValid(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[{"hooks":[]}]},"a":1}`)
	f.Add("{\r\n\t// note\r\n\t\"hooks\": {}, // last\r\n}")
	f.Fuzz(func(t *testing.T, content string) {
		change := clientNamed("claude").hooksChange()
		once, err := change.add(content)
		if err != nil {
			return
		}
		if twice, err := change.add(once); twice != once || json.Valid([]byte(content)) && !json.Valid([]byte(once)) {
			t.Fatalf("%q became %q, then %q: %v", content, once, twice, err)
		}
		if _, err := change.remove(once); err != nil {
			t.Fatalf("cannot undo %q: %v", once, err)
		}
	})
}
