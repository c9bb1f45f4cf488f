package importer

import (
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// paragraph reads lines that may be labels, a table or wrapped prose.
func (r *reader) paragraph(lines []string, beforeList bool) {
	if beforeList && len(lines) > 0 {
		lines = splitLastLabel(lines, r.isBrief)
	}
	for len(lines) > 0 {
		if len(lines) > 1 && isTableRule(lines[1]) {
			end := 2
			for end < len(lines) && strings.Contains(lines[end], "|") {
				end++
			}
			r.table(lines[:end], r.field())
			lines = lines[end:]
			continue
		}
		if name := r.asHeading(lines, beforeList); name != "" {
			r.heading(labelLevel, name, false)
			lines = lines[1:]
			continue
		}
		end := 1
		for end < len(lines) && !startsEntry(lines[end:]) {
			end++
		}
		if b := (block{kind: textBlock, lines: lines[:end]}); !r.marked(b, r.field()) {
			r.sentences(b)
		}
		lines = lines[end:]
	}
}

// asHeading returns the name that a paragraph's first line gives to what follows
// it, or "".
func (r *reader) asHeading(lines []string, beforeList bool) string {
	line := strings.TrimSpace(lines[0])
	if label, rest := splitLabelled(line); label != "" && rest == "" {
		// Plain words and a colon may as well be the start of a sentence.
		if strings.Contains(line, "**") || classify(label, near, r.isBrief) != Unplaced ||
			len(lines) == 1 && (r.section().level == labelLevel || beforeList && r.field() == Todo) {
			return label
		}
	}
	if field := r.field(); field.isFact() && len(lines) == 1 && beforeList && strings.HasSuffix(text.Normal(line), ":") && isHedged(field, line) {
		return line
	}
	// A bare line is a heading only where the file has no real ones.
	if len(r.sections) > 0 && r.sections[0].level < labelLevel && (r.sections[0].level > 1 || len(r.sections) > 1 && r.sections[1].level < labelLevel) {
		return ""
	}
	if len(strings.Fields(line)) > 5 || text.Width(text.Normal(line)) > 40 || strings.ContainsAny(text.Normal(line), ".。:,`") || markedStatus(line) != Unplaced {
		return ""
	}
	if len(lines) == 1 && beforeList || classify(line, exact, r.isBrief) != Unplaced {
		return line
	}
	return ""
}

// startsEntry tells a new line of a log from the wrapped rest of a sentence.
func startsEntry(lines []string) bool {
	line := strings.TrimSpace(lines[0])
	label, _ := splitLabelled(line)
	box, _, _ := splitCheckbox(line)
	return len(lines) > 1 && isTableRule(lines[1]) || box != Unplaced || signOf(line) != Unplaced ||
		label != "" && (strings.Contains(line, "**") || len(strings.Fields(label)) == 1 || classify(label, exact, false) != Unplaced)
}

// sentences places prose. Among work, what only leads in to a list is no entry.
func (r *reader) sentences(b block) {
	field := r.field()
	endsInColon := strings.HasSuffix(strings.TrimRight(text.Normal(unwrap(b.lines)), "*_ "), ":")
	isPreamble := field == Next && r.lead == "" && r.isBeforeList
	isLeadIn := endsInColon && r.isBeforeList && field.listsWork()
	if isPreamble || isLeadIn {
		r.keep(b.String())
	} else {
		r.prose(b, field)
	}
}

var lastLabel = lazyPattern(`^(.*(?:[.!?] |[。！？．]))\s*([^.!?。:：]{1,40}[:：])$`)

// splitLastLabel breaks a paragraph that ends like "It works. Next steps:" before its label.
func splitLastLabel(lines []string, isBrief bool) []string {
	last := len(lines) - 1
	if m := lastLabel().FindStringSubmatch(lines[last]); m != nil && classify(m[2], exact, isBrief) != Unplaced {
		return append(lines[:last:last], strings.TrimSpace(m[1]), m[2])
	}
	return lines
}
