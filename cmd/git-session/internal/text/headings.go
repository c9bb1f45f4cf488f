package text

import (
	"slices"
	"strings"
)

// WithoutEmptyHeadings takes out of Markdown the headings that have no text under them, if
// mayGo allows it.
func WithoutEmptyHeadings(markdown string, mayGo func(name string) bool) string {
	if !strings.Contains(markdown, "# ") {
		return markdown
	}
	var kept []string
	covering := 0 // the headings below this level have text under them
	inCode := false
	for _, line := range slices.Backward(strings.Split(markdown, "\n")) {
		inCode = inCode != strings.HasPrefix(line, "```")
		marks, name, _ := strings.Cut(line, " ")
		switch isHeading := marks != "" && strings.Trim(marks, "#") == "" && !inCode; {
		case isHeading && len(marks) >= covering && mayGo(name):
			continue
		case isHeading:
			covering = len(marks)
		case line != "":
			covering = len("#######")
		case len(kept) == 0 || kept[len(kept)-1] == "" && !inCode:
			continue
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return strings.TrimLeft(strings.Join(kept, "\n"), "\n")
}

// IsStatement reports whether a heading says something by itself, as a sentence does.
func IsStatement(heading string) bool {
	label, _, hasLabel := strings.Cut(strings.ToLower(heading), ":")
	return len(strings.Fields(heading)) > 7 || strings.ContainsAny(heading, "。!") || strings.HasSuffix(heading, ".") || hasLabel && strings.HasSuffix(label, "status")
}
