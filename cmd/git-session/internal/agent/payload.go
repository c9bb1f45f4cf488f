package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/report"
)

// maxPayload bounds what a hook reads. A tool's whole output may be in there.
const maxPayload = 16 << 20

// A payload is what a client sends a hook, in any client's spelling.
type payload struct {
	SessionID      string          `json:"session_id"`
	CamelSessionID string          `json:"sessionId"`
	ConversationID string          `json:"conversation_id"`
	Dir            string          `json:"cwd"`
	Roots          []string        `json:"workspace_roots"`
	Source         string          `json:"source"`
	ToolName       string          `json:"tool_name"`
	CamelToolName  string          `json:"toolName"`
	ToolInput      json.RawMessage `json:"tool_input"`
	ToolArgs       json.RawMessage `json:"toolArgs"`
	ToolUseID      string          `json:"tool_use_id"`
	StopHookActive bool            `json:"stop_hook_active"`
	LoopCount      int             `json:"loop_count"`
	Status         string          `json:"status"`
	CursorVersion  string          `json:"cursor_version"`
	Timestamp      json.RawMessage `json:"timestamp"`
}

// parsePayload takes what it can: a field of an unexpected type is left empty.
func parsePayload(data []byte) (p payload) {
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	return p
}

func (p payload) conversation() string {
	return cmp.Or(p.ConversationID, p.SessionID, p.CamelSessionID)
}

func (p payload) dir() string {
	if p.Dir == "" && len(p.Roots) > 0 {
		return p.Roots[0]
	}
	return p.Dir
}

// mayBlock is false for a turn that a hook prolonged, or that the user broke off.
func (p payload) mayBlock() bool {
	return !p.StopHookActive && p.LoopCount == 0 && (p.Status == "" || p.Status == "completed")
}

// changesFiles guesses from the tool call alone, since asking git would cost more
// than the whole hook may. The stop hook looks at the files themselves.
func (p payload) changesFiles() bool {
	name := strings.ToLower(strings.ReplaceAll(cmp.Or(p.ToolName, p.CamelToolName), "_", ""))
	if slices.Contains([]string{
		"edit", "multiedit", "write", "notebookedit", "applypatch", "writefile", "replace", "create", "strreplace", "strreplaceeditor", "editfile", "delete",
	}, name) {
		return true
	}
	input := p.ToolInput
	if input == nil {
		input = p.ToolArgs
	}
	var encoded string
	if json.Unmarshal(input, &encoded) == nil { // Copilot may send its arguments as a string of JSON
		input = json.RawMessage(encoded)
	}
	var call struct {
		Command string `json:"command"`
	}
	return json.Unmarshal(input, &call) == nil && writesFiles(call.Command)
}

func writesFiles(command string) bool {
	command = strings.NewReplacer("> /dev/null", "", ">/dev/null", "", ">&", "", "->", "", "=>", "", "&&", ";", "|", ";", "\n", ";").Replace(command)
	for part := range strings.SplitSeq(command, ";") {
		words := strings.Fields(part)
		if len(words) == 0 || strings.HasPrefix(strings.Join(words, " "), "git session") {
			continue
		}
		if words[0] == "git" && len(words) > 1 {
			words = words[1:]
		}
		inPlace := slices.ContainsFunc(words, func(w string) bool {
			return strings.HasPrefix(w, "-i") && (words[0] == "sed" || words[0] == "perl") || w == "--write" || w == "--fix"
		})
		if inPlace || strings.Contains(part, ">") || slices.Contains([]string{"apply_patch", "apply", "patch", "tee", "mv", "cp", "rm", "touch"}, words[0]) {
			return true
		}
	}
	return false
}

// context returns the output that puts a text before the model.
func (c client) context(event Event, message string) string {
	switch c.dialect {
	case copilot:
		return `{"additionalContext":` + quote(message) + "}\n"
	case cursor:
		return `{"additional_context":` + quote(message) + "}\n"
	}
	return `{"hookSpecificOutput":{"hookEventName":` + quote(c.eventName(event)) + `,"additionalContext":` + quote(message) + "}}\n"
}

// block returns the output that makes the agent go on instead of stopping.
func (c client) block(reason string) string {
	if c.dialect == cursor {
		return `{"followup_message":` + quote(reason) + "}\n"
	}
	return `{"decision":"block","reason":` + quote(reason) + "}\n"
}

func quote(s string) string {
	encoded, _ := report.JSON(s) // a string always encodes
	return strings.TrimSuffix(encoded, "\n")
}
