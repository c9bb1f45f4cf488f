// Package handoff reads and writes the two places where a handoff is committed:
// the marked block of HANDOFF.md, and a commit's trailers. It is pure.
package handoff

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"git-session/cmd/git-session/internal/record"
)

const (
	// BeginMarker opens the first line of a block.
	BeginMarker = "<!-- git-session:begin"
	endMarker   = "<!-- git-session:end -->"
	// IDLength is how much of the handoff's id the begin marker holds.
	IDLength = 12
)

// A Block is the part of a handoff file that we own.
type Block struct {
	ID           string // a prefix of the handoff's id
	Task, Branch string
	Body         string
	// Labels say where the body has the fields that a clone with no notes reads.
	Labels Fields
	// sum is what Body's words came to when it was written.
	sum string
}

// NewBlock returns the block for a rendered handoff.
func NewBlock(id, task, branch, body string) *Block {
	// No text may pass for a marker, whatever a template does with it.
	body = strings.ReplaceAll("\n"+strings.TrimSpace(body), "\n<!-- git-session:", "\n <!-- git-session:")[1:]
	return &Block{ID: id[:min(len(id), IDLength)], Task: task, Branch: branch, Body: body, Labels: usualLabels, sum: sumOf(body)}
}

// Words keeps letters and digits, so that a Markdown formatter makes no edit.
func Words(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

func sumOf(body string) string { return record.Digest(Words(body))[:8] }

// IsEdited reports whether someone has changed the block's words.
func (b *Block) IsEdited() bool { return b.sum != sumOf(b.Body) }

// Says reports whether b, however it was formatted, says what other does. B may be nil.
func (b *Block) Says(other *Block) bool {
	return b != nil && b.ID == other.ID && b.sum == other.sum && !b.IsEdited()
}

// Edits returns the block's lines that none of the generated blocks has. Nil
// blocks, and those that were edited themselves, are passed over.
func (b *Block) Edits(generated ...*Block) string {
	known := map[string]bool{"": true}
	for _, block := range generated {
		if block != nil && !block.IsEdited() {
			for line := range strings.Lines(block.Body) {
				known[Words(line)] = true
			}
		}
	}
	return strings.Join(slices.DeleteFunc(strings.Split(b.Body, "\n"), func(line string) bool {
		return known[Words(line)] || strings.HasPrefix(line, "<!-- git-session:")
	}), "\n")
}

var escapeName = strings.NewReplacer("%", "%25", " ", "%20", ">", "%3E", "--", "-%2D", "\n", "%0A").Replace

func (b *Block) String() string {
	marker := fmt.Sprintf("%s id=%s sum=%s task=%s branch=%s", BeginMarker, b.ID, b.sum, escapeName(b.Task), escapeName(b.Branch))
	usual := usualLabels.byName()
	for i, label := range b.Labels.byName() {
		if *label.value != *usual[i].value {
			marker += " " + label.name + "=" + escapeName(*label.value)
		}
	}
	return marker + " -->\n\n" + b.Body + "\n\n" + endMarker + "\n"
}

// A Document is a handoff file. Before and After are other people's, byte for byte.
type Document struct {
	Before string
	Block  *Block // nil if there is none
	After  string
	crlf   bool
}

// Parse finds the block: from the first begin marker to the last end marker, or
// to the end of the file if someone has removed that.
func Parse(content string) Document {
	doc := Document{Before: content, crlf: strings.Contains(content, "\r\n")}
	begin := -1
	bodyStart := 0
	bodyEnd := len(content)
	end := len(content)
	offset := 0
	for line := range strings.Lines(content) {
		if offset == 0 && strings.HasPrefix(line, "\ufeff") {
			line = line[len("\ufeff"):]
			offset = len("\ufeff")
		}
		if begin < 0 && strings.HasPrefix(line, BeginMarker) {
			begin = offset
			bodyStart = offset + len(line)
			doc.Block = parseMarker(line)
		} else if begin >= 0 && strings.TrimRight(line, " \r\n") == endMarker {
			bodyEnd = offset
			end = offset + len(line)
		}
		offset += len(line)
	}
	if begin >= 0 {
		doc.Before = content[:begin]
		doc.After = content[end:]
		doc.Block.Body = strings.TrimSpace(strings.ReplaceAll(content[bodyStart:bodyEnd], "\r\n", "\n"))
	}
	return doc
}

func parseMarker(line string) *Block {
	b := &Block{Labels: usualLabels}
	fields := map[string]*string{"id": &b.ID, "sum": &b.sum, "task": &b.Task, "branch": &b.Branch}
	for _, label := range b.Labels.byName() {
		fields[label.name] = label.value
	}
	for field := range strings.SplitSeq(line, " ") {
		if name, value, _ := strings.Cut(field, "="); fields[name] != nil {
			*fields[name], _ = url.PathUnescape(value)
		}
	}
	return b
}

// With returns the file with another block, or with none. A first block goes
// below what is there.
func (d Document) With(block *Block) string {
	if block == nil {
		return d.Before + d.After
	}
	ours := block.String()
	if d.Block == nil && strings.TrimPrefix(d.Before, "\ufeff") != "" {
		ours = "\n" + ours
		if !strings.HasSuffix(d.Before, "\n") {
			ours = "\n" + ours
		}
	}
	if d.crlf {
		ours = strings.ReplaceAll(ours, "\n", "\r\n")
	}
	return d.Before + ours + d.After
}

// Foreign returns the text that is not ours, without space around it.
func (d Document) Foreign() string {
	return strings.TrimSpace(strings.TrimPrefix(d.Before, "\ufeff") + d.After)
}
