package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// A Report is one entry of a list in a block.
type Report struct {
	Kind record.Kind
	Text string
	// Reason is why an item is blocked.
	Reason string
}

// reportKinds gives the kind of the entries under each heading of the built-in templates.
// Files are not reports, since the commits tell of them.
var reportKinds = map[string]record.Kind{
	"Next actions":            record.KindNext,
	"How to resume":           record.KindStep,
	"Unfinished":              record.KindTodo,
	"Checklist":               record.KindTodo,
	"Acceptance criteria":     record.KindTodo,
	"Blocked":                 record.KindBlocker,
	"Decisions awaited":       record.KindAsk,
	"Constraints":             record.KindCaution,
	"Out of scope":            record.KindCaution,
	"Decided":                 record.KindDecide,
	"Cautions":                record.KindCaution,
	"Tried, and did not work": record.KindTried,
	"Files to open":           "",
}

// Reports returns the entries of the block's lists. Under a heading that a template of the
// user's has made, each is a note that begins with that heading.
func (b *Block) Reports() (reports []Report) {
	var heading string
	var inEntry bool
	for line := range strings.Lines(b.Body) {
		marker, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		kind, isKnown := reportKinds[heading]
		switch {
		case strings.HasPrefix(line, "#"):
			heading = rest
			inEntry = false
		case marker == "Goal:":
			reports = append(reports, Report{Kind: record.KindGoal, Text: strings.TrimPrefix(rest, `\`)})
		case isListMarker(marker):
			inEntry = !isKnown || kind != "" && !isCount(rest)
			if inEntry {
				reports = append(reports, newReport(heading, rest))
			}
		case inEntry && marker != "" && line[0] == ' ': // a formatter has wrapped it
			reports[len(reports)-1].Text += " " + strings.TrimSpace(line)
		default:
			inEntry = false
		}
	}
	return joinBlocked(reports)
}

// joinBlocked makes one report of an item that is both on the checklist and under Blocked.
func joinBlocked(reports []Report) []Report {
	for i, blocker := range reports {
		if blocker.Kind != record.KindBlocker {
			continue
		}
		for n, item := range reports {
			if item.Kind != record.KindTodo {
				continue
			}
			if _, reason, isIt := blocker.Split(func(words string) bool { return words == Words(item.Text) }); isIt {
				reports[n] = Report{Kind: record.KindBlock, Text: item.Text, Reason: reason}
				reports[i] = Report{}
			}
		}
	}
	return slices.DeleteFunc(reports, func(r Report) bool { return r == Report{} })
}

func newReport(heading, entry string) Report {
	kind, isKnown := reportKinds[heading]
	entry = strings.TrimPrefix(entry, "[ ] ")
	if finished, isTicked := strings.CutPrefix(entry, "[x] "); isTicked && isKnown {
		kind = record.KindDone
		entry = finished
	}
	entry = strings.TrimPrefix(entry, `\`)
	if !isKnown || heading == "Out of scope" {
		entry = heading + ": " + entry
	}
	return Report{Kind: cmp.Or(kind, record.KindNote), Text: entry}
}

func isListMarker(word string) bool {
	return word == "-" || word == "*" || len(word) > 1 && strings.TrimLeft(word, "0123456789") == "."
}

// isCount knows the line that stands for the rest of a long list.
func isCount(entry string) bool {
	var count int
	_, err := fmt.Sscanf(entry, "and %d more", &count)
	return err == nil
}

// Split finds a known text at the start of the report, however Markdown has marked it up,
// and returns the remark in brackets that follows it.
func (r Report) Split(isKnown func(words string) bool) (known, remark string, found bool) {
	for end := len(r.Text); end > 0; end = strings.LastIndex(r.Text[:end], " (") {
		if isKnown(Words(r.Text[:end])) {
			return Words(r.Text[:end]), strings.TrimSuffix(strings.TrimPrefix(r.Text[end:], " ("), ")"), true
		}
	}
	return "", "", false
}

// IsBlocking reports whether a question is marked as holding up the task.
func (r Report) IsBlocking() bool { return strings.Contains(r.Text, " (blocking") }
