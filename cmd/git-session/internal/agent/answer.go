package agent

import (
	"cmp"
	"strings"

	"git-session/cmd/git-session/internal/report"
)

// context returns the output that puts a text before the model, or nothing for no text.
func (h *hook) context(event Event, message string) string {
	switch {
	case message == "":
		return ""
	case h.dialect == copilot:
		return `{"additionalContext":` + quote(message) + "}\n"
	case h.dialect == cursor:
		return `{"additional_context":` + quote(message) + "}\n"
	}
	name := cmp.Or(h.EventName, h.eventName(event))
	return `{"hookSpecificOutput":{"hookEventName":` + quote(name) + `,"additionalContext":` + quote(message) + "}}\n"
}

// block returns the output that makes the agent go on instead of stopping.
func (h *hook) block(reason string) string {
	decision := `"decision":"block","reason":` + quote(reason)
	switch h.dialect {
	case cursor:
		return `{"followup_message":` + quote(reason) + "}\n"
	case vsCode:
		return "{" + decision + `,"hookSpecificOutput":{"hookEventName":"Stop",` + decision + "}}\n"
	}
	return "{" + decision + "}\n"
}

// tellUser returns the output that shows a text to the user alone, where the client can.
func (h *hook) tellUser(message string) string {
	if message == "" || h.dialect == copilot || h.dialect == cursor {
		return ""
	}
	return `{"systemMessage":` + quote(message) + "}\n"
}

func quote(s string) string {
	encoded, _ := report.JSON(s) // a string always encodes
	return strings.TrimSuffix(encoded, "\n")
}
