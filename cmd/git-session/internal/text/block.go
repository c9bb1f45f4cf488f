package text

import "strings"

// A Block is the part of someone else's text file that stands between two marker lines of ours.
type Block struct{ Begin, End string }

// Newline returns the line end that a text uses.
func Newline(content string) string {
	if strings.Contains(content, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Body returns what stands between the markers, or "".
func (b Block) Body(content string) string {
	_, rest, _ := strings.Cut(content, b.Begin)
	if body, _, hasEnd := strings.Cut(rest, b.End); hasEnd {
		return strings.TrimSpace(body)
	}
	return ""
}

func (b Block) split(content string) (before, after string, found bool) {
	before, rest, hasBegin := strings.Cut(content, b.Begin)
	_, after, hasEnd := strings.Cut(rest, b.End)
	if !hasBegin || !hasEnd {
		return content, "", false
	}
	return before, strings.TrimPrefix(after, Newline(content)), true
}

// Put returns the content with a body in the block. A first block goes at the end.
func (b Block) Put(content, body string) string {
	newline := Newline(content)
	before, after, found := b.split(content)
	if !found && before != "" {
		before += newline
	}
	if !found && before != "" && !strings.HasSuffix(content, "\n") {
		before += newline
	}
	gap := "\n"
	if strings.HasPrefix(b.Begin, "<!--") { // as Markdown's formatters have it
		gap = "\n\n"
	}
	return before + strings.ReplaceAll(b.Begin+gap+strings.TrimSpace(body)+gap+b.End+"\n", "\n", newline) + after
}

// Remove undoes Put.
func (b Block) Remove(content string) string {
	newline := Newline(content)
	before, after, found := b.split(content)
	if found && strings.HasSuffix(before, newline+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}
