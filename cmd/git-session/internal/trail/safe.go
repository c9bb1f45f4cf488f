package trail

import (
	"strings"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/text"
)

// The bounds of an event.
const (
	maxMessage = 8 << 10
	maxLine    = 240
	maxWord    = 200
	maxSteps   = 30
	maxFiles   = 2000
)

// safe returns an event as it may be kept: with no credential, nothing that a terminal would act on,
// and no text beyond its bound.
func safe(e conversation.Event) conversation.Event {
	e.At = e.At.UTC()
	if e.Kind == conversation.Command || e.Kind == conversation.Commit {
		e.Text = safeText(text.OneLine(e.Text), maxLine)
	} else {
		e.Text = safeText(e.Text, maxMessage)
	}
	e.Files = list.Map(list.First(e.Files, maxFiles), func(path string) string { return safeText(path, maxLine) })
	e.Steps = list.Map(list.First(e.Steps, maxSteps), func(step conversation.PlanStep) conversation.PlanStep {
		return conversation.PlanStep{Text: safeText(text.OneLine(step.Text), maxLine), State: safeText(step.State, 20), ID: safeText(step.ID, 20)}
	})
	return e
}

// safeText masks before it clips, so that no credential is cut in two where that would show.
func safeText(words string, limit int) string {
	words = text.Clean(text.Abridge(words, 4*maxMessage))
	return text.Abridge(strings.TrimSpace(secret.Scanner{}.Mask(words)), limit)
}

// SafeID returns a client's name for a conversation as it may be kept and shown. A usual one stays as it is.
func SafeID(id string) string {
	if len(id) > maxWord || id != text.OneLine(text.Clean(id)) {
		return record.Digest(id)[:32]
	}
	return id
}
