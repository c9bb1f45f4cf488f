package handoff

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

var indexBlock = text.Block{Begin: "<!-- git-session:memory:begin -->", End: "<!-- git-session:memory:end -->"}

// indexSeal opens the block. Its sum tells an edit from a lesson that is no more.
const indexSeal = "<!-- git-session:memory:sum=%s (to add a line: git session remember) -->"

// A MemoryFile is the content of a file that may hold our index of lessons.
type MemoryFile string

// HasIndex reports whether the block is there.
func (m MemoryFile) HasIndex() bool { return strings.Contains(string(m), indexBlock.Begin) }

// Foreign returns what stands around the block.
func (m MemoryFile) Foreign() string { return strings.TrimSpace(indexBlock.Remove(string(m))) }

// IsEdited reports whether someone has changed the block's words.
func (m MemoryFile) IsEdited() bool {
	body := indexBlock.Body(string(m))
	_, index, _ := strings.Cut(body, "\n")
	return body != "" && Words(body) != Words(sealed(index))
}

// Typed returns the lines of an edited block that none of the generated indexes has.
func (m MemoryFile) Typed(generated ...string) string {
	if !m.IsEdited() {
		return ""
	}
	known := make(map[string]bool)
	for line := range strings.Lines(strings.Join(generated, "\n") + "\n\n") {
		known[Words(line)] = true
	}
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(indexBlock.Body(string(m)))), func(line string) bool {
		return known[Words(line)] || strings.HasPrefix(line, "<!-- git-session:")
	})
	return strings.TrimSpace(strings.Join(lines, ""))
}

// With returns the content with an index in the block, and the typed lines right below that.
func (m MemoryFile) With(index, typed string) string {
	index = strings.ReplaceAll(index, "<!-- git-session:", "<!--git-session:") // no text may pass for a marker
	content := indexBlock.Put(string(m), sealed(index))
	if typed == "" {
		return content
	}
	newline := text.Newline(content)
	return strings.Replace(content, indexBlock.End, indexBlock.End+newline+newline+typed, 1)
}

func sealed(index string) string {
	return fmt.Sprintf(indexSeal, sumOf(index)) + "\n\n" + strings.TrimSpace(index)
}
