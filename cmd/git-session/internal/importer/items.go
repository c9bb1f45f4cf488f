package importer

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

const shoutedWords = `SKIP(?:PED)?|BLOCKED`

var (
	shoutedHead = lazyPattern(`^[*\[(]*(` + shoutedWords + `)(?:\s*\(([^()]*)\))?(?:[*\])]*\s*[:：—–-][*\s]+|[*\])]+\s*|\s+)(\S.*)`)
	shoutedTail = lazyPattern(`^(.*?\S)\s*(?:[—–:：|]|\s-+|\s)\s*[*\[(（]*(` + shoutedWords + `)\b[*\]]*[\s:：—–(-]*(.*?)[*)）\]\s]*$`)
	reasonTail  = lazyPattern(`^(.+?)(?:\s[—–]\s|\s--?\s)(.+)$`)
	filePath    = lazyPattern("^[^\\pL\\pN`./]*(?:`([^`\\s]+)`|([\\w@./-]*[\\w)\\]][./][\\w./\\[\\]()-]*\\w))")
)

// shouted reads an item that says SKIP or BLOCKED in capitals, before its text or after it.
func shouted(line string) (item Entry, found bool) {
	if !strings.Contains(line, "SKIP") && !strings.Contains(line, "BLOCKED") {
		return Entry{}, false
	}
	if m := shoutedHead().FindStringSubmatch(line); m != nil {
		item = Entry{Field: statusOf(m[1]), Text: m[3], Reason: m[2]}
		if parts := reasonTail().FindStringSubmatch(m[3]); parts != nil && item.Reason == "" {
			item.Text = parts[1]
			item.Reason = parts[2]
		}
	} else if m := shoutedTail().FindStringSubmatch(line); m != nil && !strings.Contains(m[3], "`") && isSetOff(line, m[1], m[2]) {
		item = Entry{Field: statusOf(m[2]), Text: strings.TrimRight(m[1], " —–-:：|"), Reason: m[3]}
	}
	item.Context = item.Reason
	item.Reason = cmp.Or(item.Reason, "marked so")
	return item, !isEmpty(item.Text)
}

// isSetOff tells a status from a word of the sentence, as in "Show the BLOCKED badge".
func isSetOff(line, before, word string) bool {
	between, after, _ := strings.Cut(line[len(before):], word)
	return strings.Trim(between, " *") != "" || strings.HasPrefix(strings.TrimLeft(after, "*"), ":")
}

// pathIn returns the path that an entry of a list of files begins with, or "".
func pathIn(line string) string {
	label, rest := splitLabelled(line)
	for _, part := range []string{line, label, rest} {
		if m := filePath().FindStringSubmatch(part); m != nil {
			return m[1] + m[2]
		}
	}
	return ""
}

// separateNamesakes keeps an item that is done in one place from hiding one of the same words
// that is open in another. In a log, the later day's word stands instead.
func separateNamesakes(entries []Entry) []Entry {
	latest := make(map[string]int)
	for i := range entries {
		e := &entries[i]
		if !e.Field.IsItem() {
			continue
		}
		j, isKnown := latest[text.Normal(e.Text)]
		switch {
		case !isKnown || entries[j].Field == e.Field:
		case entries[j].isPast:
			e.Context = strings.Trim(entries[j].Context+"; "+e.Context, "; ")
			entries[j].Text = ""
		default:
			e.Text += " (" + text.Shorten(cmp.Or(e.Context, "again"), maxLabel/2) + ")"
		}
		latest[text.Normal(e.Text)] = i
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Text == "" })
}
