package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width returns the number of terminal columns that s takes.
func Width(s string) int { return uniseg.StringWidth(s) }

// Wrap breaks one line into pieces of at most columns, at spaces and between
// wide characters where Unicode allows a break. A path or a flag is never split,
// so a piece may be longer.
func Wrap(line string, columns int) []string {
	var pieces []string
	var piece, word string
	for state := -1; line != ""; {
		var segment string
		rest := line
		segment, line, _, state = uniseg.FirstLineSegmentInString(line, state)
		if space := strings.Index(segment, " ."); space >= 0 { // Unicode allows no break before a full stop, but it may begin a path
			segment = rest[:space+1]
			line = rest[space+1:]
			state = -1
		}
		word += segment
		if end := word[len(word)-1]; line != "" && end != ' ' && end < 0x80 && line[0] < 0x80 {
			continue
		}
		if strings.TrimSpace(piece) != "" && Width(piece)+Width(strings.TrimRight(word, " ")) > columns {
			pieces = append(pieces, strings.TrimRight(piece, " "))
			piece = ""
		}
		piece += word
		word = ""
	}
	return append(pieces, piece)
}
