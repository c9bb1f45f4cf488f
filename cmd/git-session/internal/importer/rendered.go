package importer

import "strings"

var bullet = lazyPattern(`^(?:[-*+]|\d+[.)]) +`)

// renderedKind recognises the output of "render brief" and "render progress".
func renderedKind(content string) (kind string, ok bool) {
	first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
	kind = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(first), "<!-- git-session:"), " -->")
	return kind, kind == "brief" || kind == "progress"
}

// readRendered reads our own documents with no guessing, so that each text comes
// back as it was, whatever it looks like. A quoted line only describes the entry
// above it.
func readRendered(content string) []Entry {
	var entries []Entry
	var field Field
	var open bool
	var blanks int
	var typed strings.Builder // the last entry's text
	for line := range strings.SplitSeq(content, "\n") {
		line = strings.TrimSuffix(line, "\r")
		switch name, isHeading := strings.CutPrefix(line, "## "); {
		case strings.TrimSpace(line) == "":
			blanks++
			continue
		case open && strings.HasPrefix(line, "  "):
			typed.WriteString(strings.Repeat("\n", blanks+1) + line[2:])
			entries[len(entries)-1].Text = typed.String()
		case isHeading:
			field = classify(name, loose, true)
			open = false
			if strings.EqualFold(name, "notes") || field == Changed {
				field = Note
			}
		case strings.HasPrefix(line, ">"):
			if open && field == Todo {
				describeItem(&entries[len(entries)-1], strings.TrimSpace(line[1:]))
			}
			open = false
		case strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "<!--") || line == "None.":
			open = false
		default:
			line = bullet().ReplaceAllString(line, "")
			if field == Todo {
				line = strings.TrimPrefix(line, "[ ] ")
			}
			typed.Reset()
			typed.WriteString(line)
			entries = append(entries, Entry{Field: field, Text: line})
			open = true
		}
		blanks = 0
	}
	return entries
}

func describeItem(item *Entry, description string) {
	state, reason, _ := strings.Cut(description, ": ")
	if field := statusOf(state); field.isAnyOf(BlockedItem, Skipped) {
		item.Field = field
		item.Reason = reason
	}
}
