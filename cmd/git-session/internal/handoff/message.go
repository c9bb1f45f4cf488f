package handoff

import (
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// SplitMessage makes a subject and a body of a summary. A first line that is too
// long for a subject stays whole in the body.
func SplitMessage(summary string) (subject, body string) {
	const maxSubject = 96
	subject, body, _ = strings.Cut(summary, "\n")
	if text.Width(subject) > maxSubject {
		return text.Shorten(text.Wrap(subject, 70)[0], maxSubject) + "…", WrapBody(summary)
	}
	return subject, WrapBody(strings.TrimSpace(body))
}

// WrapBody wraps the body of a commit message.
func WrapBody(body string) string {
	var lines []string
	for line := range strings.SplitSeq(body, "\n") {
		lines = append(lines, text.Wrap(line, 72)...)
	}
	return strings.Join(lines, "\n")
}
