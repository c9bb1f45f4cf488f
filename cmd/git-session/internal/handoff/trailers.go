package handoff

import (
	"strings"

	"git-session/cmd/git-session/internal/text"
)

const (
	// IDKey begins the trailer by which a rewritten commit is recognised.
	IDKey     = "Session-Id: "
	taskKey   = "Session-Task: "
	verifyKey = "Session-Verify: "
	nextKey   = "Session-Next: "

	// maxColumns keeps lines under what commit linters allow.
	maxColumns = 96
)

// Trailers are what a handoff's commit message says of it.
type Trailers struct{ Task, Session, Verify, Next string }

// AppendTo returns message with the trailers at its end. Lines of the message
// that look like them are quoted, so that no text can forge one.
func (t Trailers) AppendTo(message string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimSpace(message) + "\n") {
		// Git takes "---" for the end of the message when it looks for trailers.
		if trimmed := strings.TrimSpace(line); isOurs(trimmed) || strings.HasPrefix(line, "---") {
			line = "> " + line
		}
		out.WriteString(line)
	}
	// A message that ends in trailers, such as Co-authored-by, must keep them last.
	if !endsInTrailers(out.String()) {
		out.WriteString("\n")
	}
	for _, trailer := range [][2]string{{taskKey, t.Task}, {IDKey, t.Session}, {verifyKey, t.Verify}, {nextKey, t.Next}} {
		if value := text.OneLine(trailer[1]); value != "" {
			if trailer[0] == taskKey { // it has to read back exactly
				out.WriteString(taskKey + value + "\n")
				continue
			}
			out.WriteString(fold(trailer[0], value))
		}
	}
	return out.String()
}

func isOurs(line string) bool {
	key, _, _ := strings.Cut(line, ":")
	key = strings.TrimSpace(key) + ": "
	return strings.EqualFold(key, taskKey) || strings.EqualFold(key, IDKey) || strings.EqualFold(key, verifyKey) || strings.EqualFold(key, nextKey)
}

func endsInTrailers(message string) bool {
	last := strings.LastIndex(message, "\n\n")
	if last < 0 {
		return false
	}
	for line := range strings.Lines(message[last+2:]) {
		if key, _, ok := strings.Cut(line, ": "); !ok || key == "" || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz-") != "" {
			return false
		}
	}
	return true
}

func fold(key, value string) string {
	var pieces []string
	for _, piece := range text.Wrap(value, maxColumns-len(key)) {
		if text.Width(piece) <= maxColumns-len(key) {
			pieces = append(pieces, piece)
		} else { // one long word, such as a URL
			pieces = append(pieces, text.Split(piece, maxColumns-len(key))...)
		}
	}
	for i := 1; i < len(pieces); i++ {
		if isOurs(pieces[i]) { // it would read as a trailer in an indented squash message
			pieces[i] = "> " + pieces[i]
		}
	}
	return key + strings.Join(pieces, "\n ") + "\n"
}

// Replace puts t in place of the trailers in a message, and keeps what hooks added.
func (t Trailers) Replace(message string) string {
	var kept strings.Builder
	inOurs := false
	for line := range strings.Lines(message) {
		inOurs = !strings.HasPrefix(line, " ") && isOurs(line) || inOurs && strings.HasPrefix(line, " ")
		if !inOurs {
			kept.WriteString(line)
		}
	}
	return t.AppendTo(kept.String())
}

// ParseTrailers returns each set of trailers in a message. A squash merge may
// hold several, indented.
func ParseTrailers(message string) []Trailers {
	var sets []Trailers
	var open *string
	var depth int
	for line := range strings.Lines(message) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if open != nil && indent > depth && trimmed != "" {
			*open += " " + trimmed
			continue
		}
		open = nil
		if strings.HasPrefix(trimmed, taskKey) {
			sets = append(sets, Trailers{})
		}
		if len(sets) == 0 {
			continue
		}
		t := &sets[len(sets)-1]
		for key, field := range map[string]*string{taskKey: &t.Task, IDKey: &t.Session, verifyKey: &t.Verify, nextKey: &t.Next} {
			if value, ok := strings.CutPrefix(trimmed, key); ok {
				depth = indent
				open = field
				*field = value
			}
		}
	}
	return sets
}
