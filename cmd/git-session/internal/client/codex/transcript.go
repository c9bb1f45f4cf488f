package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// folders returns one for each day. They hold the transcripts of all repositories.
func folders(home client.Scope, _ []string) []client.Folder {
	sessions := filepath.Join(home.Folder(homeVariable, ".codex"), "sessions")
	days, _ := fs.Glob(os.DirFS(sessions), "*/*/*") // the pattern is well formed
	return list.Map(days, func(day string) client.Folder { return client.Folder{Path: filepath.Join(sessions, day)} })
}

// A line is a record of a transcript. What its payload has depends on the two types.
type line struct {
	Timestamp time.Time `json:"timestamp"`
	Type      string    `json:"type"`
	Payload   struct {
		turnEvent

		ID     string          `json:"id"`
		Dir    string          `json:"cwd"`
		Source json.RawMessage `json:"source"`
		Thread string          `json:"thread_source"`
		Git    struct {
			Branch string `json:"branch"`
		} `json:"git"`

		Message     string `json:"message"`
		Phase       string `json:"phase"`
		LastMessage string `json:"last_agent_message"`
		Item        item   `json:"item"`

		CallID    string          `json:"call_id"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
		Input     json.RawMessage `json:"input"`
		Output    json.RawMessage `json:"output"`
	} `json:"payload"`
}

// An item is a finished step, in newer files.
type item struct {
	Type     string              `json:"type"`
	ID       string              `json:"id"`
	Content  json.RawMessage     `json:"content"`
	Phase    string              `json:"phase"`
	Command  []string            `json:"command"`
	ExitCode *int                `json:"exit_code"`
	Status   string              `json:"status"`
	Changes  map[string]struct{} `json:"changes"`
}

type reader struct {
	*client.Transcript
	calls client.Calls
}

func newReader(t *client.Transcript) client.Reader {
	return &reader{Transcript: t, calls: make(client.Calls)}
}

func (r *reader) IsPending() bool { return len(r.calls) > 0 }

func (r *reader) Read(data []byte) {
	l := client.Decode[line](data)
	p := l.Payload
	r.At = cmp.Or(l.Timestamp, r.At)
	switch l.Type + " " + p.Type {
	case "session_meta ":
		if !r.IsKnown { // a fork repeats its parent's after its own
			isSubagent := cmp.Or(p.Thread, "user") != "user" || bytes.Contains(p.Source, []byte(`"subagent"`))
			r.Header = client.Header{ID: p.ID, Dir: p.Dir, FirstBranch: p.Git.Branch, IsSubagent: isSubagent, IsKnown: true}
		}
	case "turn_context ":
		r.Dir = cmp.Or(p.Dir, r.Dir)
	case "compacted ":
		if p.Message != "" {
			r.Add(conversation.Event{Kind: conversation.Summary, Text: p.Message})
		}
	case "event_msg user_message":
		r.Ask(typed(p.Message))
	case "event_msg agent_message":
		r.say(p.Message, p.Phase)
	case "event_msg item_completed":
		r.item(p.Item)
	case "event_msg task_complete", "event_msg turn_aborted":
		clear(r.calls)
		r.Say(p.LastMessage)
		r.EndTurn(p.outcome())
	case "response_item function_call":
		r.GoOn()
		r.calls.Begin(p.CallID, toolCall(p.Name, p.Arguments))
	case "response_item custom_tool_call":
		r.GoOn()
		r.calls.Begin(p.CallID, toolCall(p.Name, p.Input))
	case "response_item function_call_output", "response_item custom_tool_call_output":
		if call, found := r.calls.End(p.CallID); found {
			head, _, _ := strings.Cut(strings.Join(client.Texts(p.Output), "\n"), "Output:")
			_ = call.ExitedAfter("Process exited with code ", head) || call.ExitedAfter("Exit code: ", head)
			call.HasFailed = call.HasFailed || strings.HasPrefix(head, "apply_patch verification failed")
			r.Use(call)
		}
	}
}

func (r *reader) say(message, phase string) {
	if phase != "commentary" {
		r.Say(message)
	}
}

func (r *reader) item(i item) {
	r.calls.End(i.ID) // it says more than the call's output does
	switch i.Type {
	case "UserMessage":
		r.Ask(client.TypedIn(client.Texts(i.Content), typed))
	case "AgentMessage":
		r.say(strings.Join(client.Texts(i.Content), "\n"), i.Phase)
	case "CommandExecution":
		call := commandCall(i.Command)
		if i.ExitCode != nil {
			call.Exited(*i.ExitCode)
		}
		r.Use(call)
	case "FileChange":
		call := client.NewToolCall("apply_patch", nil)
		call.Input.Files = slices.Sorted(maps.Keys(i.Changes))
		call.HasFailed = i.Status != "completed"
		r.Use(call)
	}
}

// toolCall knows the ways in which a command has been given over the versions.
func toolCall(name string, arguments json.RawMessage) client.ToolCall {
	given := client.Decode[struct {
		Cmd     string
		Command []string
	}](arguments)
	switch {
	case given.Cmd != "":
		return commandCall([]string{"sh", "-c", given.Cmd})
	case len(given.Command) > 0:
		return commandCall(given.Command)
	}
	call := client.NewToolCall(name, arguments)
	addGoal(&call, arguments)
	return call
}

// commandCall takes a script out of the shell that runs it, as a hook would be given it.
func commandCall(words []string) client.ToolCall {
	script := text.CommandLine(words)
	if len(words) == 3 && strings.HasPrefix(words[1], "-") && strings.HasSuffix(words[0], "sh") {
		script = words[2]
	}
	return client.NewToolCall("bash", json.RawMessage(client.Object(client.Member("command", script))))
}
