package registry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

func read(name string, hook client.Hook, payload string) client.Call {
	return Named(name).Read(client.Input{Hook: hook, Payload: []byte(payload), Getenv: func(string) string { return "" }})
}

func TestChangesFiles(t *testing.T) {
	for input, want := range map[string]bool{
		`{"tool_name":"Edit"}`:                                                         true,
		`{"tool_name":"Edit","error":"no match"}`:                                      false,
		`{"tool_name":"write_file"}`:                                                   true,
		`{"tool_name":"Read","tool_input":{"file_path":"a"}}`:                          false,
		`{"tool_name":"Bash","tool_input":{"command":"cd x && echo a >b"}}`:            true,
		`{"tool_name":"Bash","tool_input":{"command":"grep -i x y 2>&1 >/dev/null"}}`:  false,
		`{"tool_name":"Bash","tool_input":{"command":"git session note \"a > b\""}}`:   false,
		`{"toolName":"bash","toolArgs":"{\"command\":\"git mv a b\"}","sessionId":12}`: true,
	} {
		if got := read("copilot", client.Tool, input).Tool.ChangesFiles(); got != want {
			t.Errorf("%s: %t", input, got)
		}
	}
}

func TestOnlyWhatWasTypedIsTheUsers(t *testing.T) {
	for _, c := range []struct{ client, prompt, want string }{
		{"claude", "<task-notification>done</task-notification>\nRead the file", ""},
		{"claude", "<ide_selection>x</ide_selection>\nFix this\n<system-reminder>y</system-reminder>", "Fix this"},
		{"claude", "Why does <system-reminder>y</system-reminder> show?", "Why does <system-reminder>y</system-reminder> show?"},
		{"codex", "# Context from my IDE setup:\nx\n## My request for Codex:\nFix this", "Fix this"},
		{"codex", `<hook_prompt id="1">Record</hook_prompt>`, ""},
		{"gemini", "<hook_context>a</hook_context>\n\nGo<hook_context>b</hook_context>", "Go"},
		{"copilot", client.BlockReason + ": a.txt", ""},
		{"cursor", client.BlockReason + ": a.txt", ""},
	} {
		if got := read(c.client, client.Prompt, client.Object(client.Member("prompt", c.prompt))).Typed; got != c.want {
			t.Errorf("%s: %q gives %q", c.client, c.prompt, got)
		}
	}
}

func TestAnExitCodeIsTheCommandsOwn(t *testing.T) {
	for command, isKept := range map[string]bool{
		"make":                  true,
		"cd x && A=1 make 2>&1": true,
		"(cd x && make)":        true,
		"make | tail":           false,
		"make; echo done":       false,
		"make || true":          false,
		"make &":                false,
		"! make":                false,
		`bash -c "make | tail"`: false,
	} {
		payload := fmt.Sprintf(`{"tool_name":"Bash","tool_input":{"command":%q},"tool_response":{"stdout":""}}`, command)
		if ran := read("claude", client.Tool, payload).Tool.Events()[0]; (ran.ExitCode != nil) != isKept {
			t.Errorf("%s: kept is not %t", command, isKept)
		}
	}
}

func FuzzAnyPayloadGivesStrictJSON(f *testing.F) {
	f.Add(`{"session_id":"a\"\u001b\u009b","tool_input":{"command":"git"},"workspace_roots":[]}`)
	f.Add("\ufeff" + `{"toolArgs":"null","loop_count":"x"}`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, c := range All {
			for _, hook := range []client.Hook{client.Start, client.Prompt, client.Tool} {
				call := read(c.Name, hook, input)
				call.Tool.Events()
				call.Tool.Opened()
				for _, out := range []string{call.Dialect.Context("text" + input), cmp.Or(call.Dialect.Block(input), "{}")} {
					var keys map[string]json.RawMessage
					if err := json.Unmarshal([]byte(out), &keys); err != nil || len(keys) > 3 {
						t.Fatalf("%s gets %q", c.Name, out)
					}
				}
			}
		}
	})
}

func FuzzSetUpKeepsASettingsFileValid(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[{"hooks":[]}]},"a":1}`)
	f.Add("{\r\n\t// note\r\n\t\"hooks\": {}, // last\r\n}")
	f.Fuzz(func(t *testing.T, content string) {
		change := Named("claude").Setup(client.Scope{}).Hooks
		once, err := change.Add(content)
		if err != nil {
			return
		}
		if twice, err := change.Add(once); twice != once || json.Valid([]byte(content)) && !json.Valid([]byte(once)) {
			t.Fatalf("%q became %q, then %q: %v", content, once, twice, err)
		}
		if _, err := change.Remove(once); err != nil {
			t.Fatalf("cannot undo %q: %v", once, err)
		}
	})
}

func FuzzAnyTranscriptCanBeRead(f *testing.F) {
	f.Add(`{"type":"user","timestamp":"2026-03-02T08:40:00Z","message":{"content":[{"type":"tool_result","is_error":true}]}}`)
	f.Add(`{"type":"queue-operation","operation":"remove","timestamp":"2026-03-02T08:40:00Z","content":"x"}`)
	f.Add(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","command":[]}}}`)
	f.Add(`{"$set":{"messages":[{"type":"gemini","timestamp":"2026-03-02T08:40:00Z","toolCalls":[{}]}]}}` + "\n" + `{"type":"user.message","data":{"content":" "}}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, c := range All {
			if c.NewReader == nil {
				continue
			}
			transcript := new(client.Transcript)
			reader := c.NewReader(transcript)
			for line := range strings.Lines(content) {
				reader.Read([]byte(line))
			}
			transcript.Flush()
			for _, e := range transcript.Entries {
				if e.Kind == "" || e.Kind == conversation.Prompt && strings.TrimSpace(e.Text) == "" {
					t.Fatalf("%s makes %+v", c.Name, e.Event)
				}
			}
		}
	})
}
