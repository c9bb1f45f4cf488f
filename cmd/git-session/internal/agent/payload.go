package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"git-session/cmd/git-session/internal/conversation"
	"slices"
	"strings"
)

// maxPayload bounds what a hook reads. A tool's whole output may be in there.
const maxPayload = 16 << 20

// A payload is what a client sends a hook, in any client's spelling.
type payload struct {
	SessionID      string   `json:"session_id"`
	CamelSessionID string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	Dir            string   `json:"cwd"`
	Roots          []string `json:"workspace_roots"`
	EventName      string   `json:"hook_event_name"`
	SubagentID     string   `json:"agent_id"`
	PermissionMode string   `json:"permission_mode"`
	ComposerMode   string   `json:"composer_mode"`
	Transcript     string   `json:"transcript_path"`
	// CursorVersion and Timestamp tell the clients that run Claude's hooks from Claude.
	CursorVersion string          `json:"cursor_version"`
	Timestamp     json.RawMessage `json:"timestamp"`

	Source string `json:"source"` // of a start
	Reason string `json:"reason"` // for an end
	Prompt string `json:"prompt"`

	toolPayload

	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
	Text           string `json:"text"`
	StopHookActive bool   `json:"stop_hook_active"`
	LoopCount      int    `json:"loop_count"`
	Status         string `json:"status"`
	// Error is a failed tool's or a failed turn's: a text, or an object.
	Error       json.RawMessage `json:"error"`
	Recoverable bool            `json:"recoverable"`
}

// parsePayload takes what it can: a field of an unexpected type is left empty.
func parsePayload(data []byte) (p payload) {
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	return p
}

func (p payload) conversationID() string {
	return cmp.Or(p.ConversationID, p.SessionID, p.CamelSessionID)
}

func (p payload) dir() string {
	if p.Dir == "" && len(p.Roots) > 0 {
		return p.Roots[0]
	}
	return p.Dir
}

// asked returns the user's own words. Gemini puts what hooks have said before them.
func (p payload) asked() string {
	prompt := strings.TrimSpace(p.Prompt)
	for strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
		prompt = strings.TrimSpace(prompt)
	}
	return prompt
}

// said returns the agent's last message. That of a failed turn is only the client's error.
func (p payload) said() string {
	said := strings.TrimSpace(cmp.Or(p.LastMessage, p.PromptResponse, p.Text))
	if p.outcome() != conversation.Stopped || said == "[no response text]" { // Gemini's word for none
		return ""
	}
	return said
}

// outcome says how the turn of a stop event ended.
func (p payload) outcome() conversation.TrailState {
	hasError := len(p.Error) > 0 && string(p.Error) != "null"
	switch {
	case hasError && namesRateLimit(string(p.Error)):
		return conversation.RateLimited
	case hasError || p.Status == "error":
		return conversation.Failed
	}
	return conversation.Stopped
}

func namesRateLimit(message string) bool {
	message = strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(message))
	return slices.ContainsFunc([]string{"ratelimit", "usagelimit", "toomanyrequests", "resourceexhausted"}, func(sign string) bool {
		return strings.Contains(message, sign)
	})
}

func (p payload) isPlanning() bool {
	return p.PermissionMode == "plan" || p.ComposerMode == "plan" || p.ComposerMode == "ask"
}
