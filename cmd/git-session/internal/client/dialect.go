package client

import (
	"strings"

	"git-session/cmd/git-session/internal/configfile"
)

// A Dialect words a hook's output. A client may refuse output that has another's keys.
type Dialect interface {
	// Context puts a text before the model.
	Context(text string) string
	// Block makes the agent go on instead of stopping.
	Block(reason string) string
	// Notice shows a text to the user alone. It is empty where the client cannot.
	Notice(text string) string
}

// Nested is the dialect of Claude Code, Codex and Gemini CLI.
type Nested struct {
	// Event is the client's name for the one that is being answered.
	Event string
}

// Context implements [Dialect].
func (n Nested) Context(text string) string { return Object(n.ContextMember(text)) }

// ContextMember is the only member of [Nested.Context].
func (n Nested) ContextMember(text string) string {
	return `"hookSpecificOutput":` + Object(Member("hookEventName", n.Event), Member("additionalContext", text))
}

// Block implements [Dialect].
func (Nested) Block(reason string) string { return Object(BlockMembers(reason)) }

// BlockMembers are those of [Nested.Block].
func BlockMembers(reason string) string { return `"decision":"block",` + Member("reason", reason) }

// Notice implements [Dialect].
func (Nested) Notice(text string) string { return Object(Member("systemMessage", text)) }

// Member returns a member of a JSON object whose value is a text.
func Member(name, value string) string { return `"` + name + `":` + configfile.Quote(value) }

// Object returns the JSON object that has these members.
func Object(members ...string) string { return "{" + strings.Join(members, ",") + "}" }
