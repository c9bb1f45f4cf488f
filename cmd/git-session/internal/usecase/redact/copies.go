package redact

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// goesWith reports whether redacting target must take r too: because we copied
// its text there, or because r would tell a lie without it.
func goesWith(r, target *record.Record) bool {
	sameKey := r.Key == target.Key
	switch {
	case r.Kind.IsItem() && target.Kind.IsItem(), r.Kind == record.KindOnce && target.Kind == record.KindOnce:
		return sameKey
	case r.Kind == record.KindVerify && target.Kind == record.KindVerify: // an older pass must not come back
		return sameKey && r.Clock < target.Clock && r.Result.Passed() && !target.Result.Passed() && r.Result.Fingerprint == target.Result.Fingerprint
	case r.Kind == record.KindEnd && (r.Target == target.ID || target.Kind == record.KindEnd && r.Target == target.Target), target.Kind == record.KindEnd && target.Target == r.ID:
		return true
	}
	return r.Kind.SumsUp() && r.Clock > target.Clock && holds(r, target.Text)
}

// echoesOf returns the short ids of the records that share a text with target.
// Only the user knows whether that is the part which had to go.
func echoesOf(target *record.Record, records []*record.Record) []string {
	parts := slices.Collect(strings.SplitSeq(target.Words(), "\n"))
	var ids []string
	for _, r := range records {
		if r.Kind != record.KindTombstone && slices.ContainsFunc(list.First(parts, 200), func(part string) bool { return holds(r, part) }) {
			ids = append(ids, record.Short(r.ID))
		}
	}
	return ids
}

// leastTelling is the length under which a text may be somewhere by chance.
const leastTelling = 12

// holds reports whether a record repeats a text. A short one counts only as a
// whole line or what follows a label, since it may well be there by chance.
func holds(r *record.Record, wanted string) bool {
	wanted = text.OneLine(wanted)
	if wanted == "" {
		return false
	}
	written := r.Words()
	if r.End != nil {
		written = strings.Join(slices.Concat([]string{r.End.Summary}, r.End.Next, r.End.Steps), "\n")
	}
	if len(wanted) >= leastTelling {
		return strings.Contains(text.OneLine(written), text.Prefix(wanted, 200))
	}
	return slices.ContainsFunc(strings.Split(written, "\n"), func(line string) bool { return line == wanted || strings.HasSuffix(line, ": "+wanted) })
}
