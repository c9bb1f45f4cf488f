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

// endsInTrailers follows git-interpret-trailers(1): the last paragraph is all trailers, or
// a quarter of it is, with one that git itself writes.
func endsInTrailers(message string) bool {
	last := strings.LastIndex(message, "\n\n")
	if last < 0 {
		return false
	}
	var trailers, others int
	var hasGitsOwn bool
	for line := range strings.Lines(message[last+2:]) {
		key, _, hasColon := strings.Cut(line, ":")
		key = strings.ToLower(strings.TrimRight(key, " \t"))
		switch {
		case strings.HasPrefix(line, "Signed-off-by: "), strings.HasPrefix(line, "(cherry picked from commit "):
			hasGitsOwn = true
			trailers++
		case trailers > 0 && (line[0] == ' ' || line[0] == '\t'): // a folded value
		case hasColon && key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789-") == "":
			trailers++
		default:
			others++
		}
	}
	return trailers > 0 && others == 0 || hasGitsOwn && 3*trailers >= others
}

// fold breaks lines only at spaces, since git unfolds each break to one.
func fold(key, value string) string {
	var pieces []string
	for word := range strings.SplitSeq(value, " ") {
		if last := len(pieces) - 1; last >= 0 && text.Width(key+pieces[last]+" "+word) <= maxColumns {
			pieces[last] += " " + word
		} else {
			pieces = append(pieces, word)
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
