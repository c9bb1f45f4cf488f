package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/conversation"
)

// A Payload has the members of a hook's input that Claude Code introduced, and that the other
// clients accept or send too. A client embeds it beside its own.
type Payload struct {
	SessionID      string `json:"session_id"`
	Dir            string `json:"cwd"`
	EventName      string `json:"hook_event_name"`
	AgentID        string `json:"agent_id"`
	PermissionMode string `json:"permission_mode"`
	Transcript     string `json:"transcript_path"`
	Source         Source `json:"source"` // of a start
	Reason         string `json:"reason"` // for an end
	Prompt         string `json:"prompt"`

	ToolName     string          `json:"tool_name"`
	ToolUseID    string          `json:"tool_use_id"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`

	LastMessage    string `json:"last_assistant_message"`
	StopHookActive bool   `json:"stop_hook_active"`
	// Error is a failed tool's or a failed turn's: a text, or an object.
	Error json.RawMessage `json:"error"`
}

// Decode takes what it can: a member of an unexpected type is left empty. Some clients send
// an object as a string of JSON.
func Decode[T any](data []byte) (value T) {
	var encoded string
	if bytes.HasPrefix(data, []byte(`"{`)) && json.Unmarshal(data, &encoded) == nil && json.Valid([]byte(encoded)) {
		data = []byte(encoded)
	}
	_ = json.Unmarshal(data, &value)
	return value
}

// Call returns what the common members say. Bindings name the client's events.
func (p Payload) Call(hook Hook, bindings []Binding) Call {
	call := Call{
		Conversation: p.SessionID,
		Dirs:         []string{p.Dir},
		Subagent:     p.AgentID,
		Source:       p.Source,
		IsClearing:   p.Reason == "clear",
		Typed:        Typed(p.Prompt),
		WasProlonged: p.StopHookActive,
		Dialect:      Nested{Event: cmp.Or(p.EventName, EventName(bindings, hook))},
	}
	if p.PermissionMode == "plan" {
		call.Mode = Planning
	} else if p.PermissionMode != "" {
		call.Mode = Acting
	}
	switch {
	case hook == Tool:
		call.Tool = NewToolCall(p.ToolName, p.ToolInput)
		call.Tool.ID = p.ToolUseID
		call.Tool.HasFailed = IsPresent(p.Error)
	case hook == Interrupt:
		call.Outcome = conversation.Interrupted
	case hook == End:
		call.Outcome = conversation.Unknown
	case IsPresent(p.Error): // its last message is only the client's error
		call.Outcome = Failure(string(p.Error))
	default:
		call.Outcome = conversation.Waiting
		call.Said = strings.TrimSpace(p.LastMessage)
	}
	return call
}

// IsPresent reports whether a member has a value.
func IsPresent(member json.RawMessage) bool { return len(member) > 0 && string(member) != "null" }

// Failure tells a rate limit from another error, by the client's name or message for it.
func Failure(message string) conversation.Activity {
	message = strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(message))
	for _, sign := range []string{"ratelimit", "usagelimit", "toomanyrequests", "resourceexhausted"} {
		if strings.Contains(message, sign) {
			return conversation.RateLimited
		}
	}
	return conversation.Failed
}

// LastLines yields the lines at the end of a transcript, the last first.
func LastLines(transcript string) iter.Seq[[]byte] {
	const size = 256 << 10
	return func(yield func([]byte) bool) {
		info, err := os.Stat(transcript)
		if err != nil || !info.Mode().IsRegular() {
			return
		}
		file, err := os.Open(transcript)
		if err != nil {
			return
		}
		defer file.Close()
		tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size)) // what was read serves
		for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
			if !yield(line) {
				return
			}
		}
	}
}
