package client

import (
	"slices"
	"strings"
)

// BlockReason begins what our stop hook tells an agent. Clients send it back as a prompt.
const BlockReason = "Files changed in this turn, and nothing was recorded since"

// Wrappers are the ways in which a client adds words of its own to the user's.
type Wrappers struct {
	// Notices begin the messages of which the user typed nothing.
	Notices []string
	// Tags name the elements that it puts before or after what the user typed.
	Tags []string
}

// common is what any client may send, since several run Claude Code's hooks or copy its ways.
var common = Wrappers{
	Notices: []string{BlockReason, "<task-notification>", "<hook_prompt", "Stop hook feedback:"},
	Tags:    []string{"hook_context", "system-reminder", "system_reminder", "system_notification"},
}

// Typed returns what the user typed of a prompt, which may be nothing.
func Typed(prompt string) string { return Wrappers{}.Typed(prompt) }

// Typed also takes off a client's own wrappers. What stands in the middle of the user's words is
// left there, since they pasted it.
func (w Wrappers) Typed(prompt string) string {
	for before := ""; before != prompt; {
		before = prompt
		for _, tag := range slices.Concat(common.Tags, w.Tags) {
			prompt = withoutElement(strings.TrimSpace(prompt), tag)
		}
	}
	for _, notice := range slices.Concat(common.Notices, w.Notices) {
		if strings.HasPrefix(prompt, notice) {
			return ""
		}
	}
	return prompt
}

// withoutElement takes one off the start of a text, or else off its end.
func withoutElement(s, tag string) string {
	opening := "<" + tag + ">"
	closing := "</" + tag + ">"
	if _, after, isClosed := strings.Cut(s, closing); isClosed && strings.HasPrefix(s, opening) {
		return after
	}
	if at := strings.LastIndex(s, opening); at >= 0 && strings.HasSuffix(s, closing) {
		return s[:at]
	}
	return s
}
