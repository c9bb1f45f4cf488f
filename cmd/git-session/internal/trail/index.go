package trail

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/store"
)

// indexFile says where each conversation has been and when, so that a reader opens only the few
// logs that matter. It is made again from the logs if it is missing.
const indexFile = store.CacheDir + "/conversations.tsv"

// A role is what a conversation did at a place.
type role string

const (
	opened role = "opened" // or closed
	held   role = "held"
	worked role = "worked"
	cutOff role = "cut-off"
	edited role = "edited" // its name is a file's, and not a branch's
)

type entry struct {
	at       int64
	key      key
	role     role
	worktree string
	name     string
}

func entriesOf(events []conversation.Event) (entries []entry) {
	for _, e := range events {
		add := func(r role, name string) {
			entries = append(entries, entry{e.At.Unix(), keyOf(e.ID), r, e.Worktree, name})
		}
		switch {
		case e.Kind == conversation.Handoff || e.Kind == conversation.Clear:
		case e.Kind == conversation.Commit || len(e.Files) > 0:
			add(worked, e.Branch)
		case e.Activity.IsCutOff():
			add(cutOff, e.Branch)
		case e.Kind == conversation.Start || e.Kind == conversation.Exit:
			add(opened, e.Branch)
		default:
			add(held, e.Branch)
		}
		for _, path := range e.Files {
			add(edited, path)
		}
	}
	return entries
}

// latest keeps one entry for each conversation, role and place, and for each file only its last
// editor's. They come the newest first.
func latest(entries []entry) []entry {
	entries = slices.Clone(entries)
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.at, a.at) })
	seen := make(map[entry]bool, len(entries))
	return slices.DeleteFunc(entries, func(e entry) bool {
		e.at = 0
		if e.role == edited {
			e.key = ""
		}
		isRepeat := seen[e]
		seen[e] = true
		return isRepeat
	})
}

func format(entries []entry) (lines []byte) {
	for _, e := range entries {
		lines = fmt.Appendf(lines, "%d\t%s\t%s\t%s\t%s\n", e.at, e.key, e.role, e.worktree, e.name)
	}
	return lines
}

// readIndex returns the entries in the order in which they were written.
func (s Store) readIndex() (entries []entry, isThere bool) {
	data, err := s.Dir.Read(indexFile)
	entries = make([]entry, 0, bytes.Count(data, []byte("\n")))
	for line := range strings.Lines(string(data)) {
		var fields [5]string
		rest := strings.TrimSuffix(line, "\n")
		for i := range fields {
			fields[i], rest, _ = strings.Cut(rest, "\t")
		}
		if at, err := strconv.ParseInt(fields[0], 10, 64); err == nil && len(fields[1]) == keyLength && fields[2] != "" {
			entries = append(entries, entry{at, key(fields[1]), role(fields[2]), fields[3], fields[4]})
		}
	}
	return entries, err == nil
}

func (s Store) writeIndex(entries []entry) error {
	entries = latest(entries)
	slices.Reverse(entries)
	return s.Dir.WritePrivately(indexFile, format(entries))
}

// addToIndex is called under the lock, once the events are in their log.
func (s Store) addToIndex(events []conversation.Event) error {
	if !s.Dir.Exists(indexFile) {
		return s.writeIndex(s.scan())
	}
	lines := slices.Concat([]byte("\n"), format(entriesOf(events)))
	size, err := s.Dir.AppendPrivately(indexFile, lines)
	if err != nil || !hasPassedStep(size, len(lines)) {
		return err
	}
	entries, _ := s.readIndex()
	if len(latest(entries)) > len(entries)*3/4 {
		return nil
	}
	return s.writeIndex(entries)
}

// scan reads every log. One with nothing readable in it gets an entry that has expired.
func (s Store) scan() (entries []entry) {
	written := make(map[key]time.Time)
	for _, k := range s.keys() {
		if info, err := s.Dir.Stat(k.log()); err == nil {
			written[k] = info.ModTime()
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(written), func(a, b key) int { return written[a].Compare(written[b]) }) {
		found := latest(entriesOf(s.events(k)))
		if len(found) == 0 {
			found = []entry{{key: k, role: opened}}
		}
		entries = append(entries, found...)
	}
	return entries
}

// index returns the entries, the newest first, having deleted the conversations that have expired.
// In a read-only git directory those stay, but are not loaded.
func (s Store) index(ctx context.Context) []entry {
	entries, isThere := s.readIndex()
	if !isThere && s.Dir.Exists(logsDir) {
		entries = s.rebuild(ctx)
	}
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.at, a.at) })
	if len(entries) == 0 || !s.hasExpired(time.Unix(entries[len(entries)-1].at, 0)) {
		return entries
	}
	fresh := make(map[key]bool)
	var expired []key
	for _, e := range entries {
		if !s.hasExpired(time.Unix(e.at, 0)) {
			fresh[e.key] = true
		} else if !fresh[e.key] {
			expired = append(expired, e.key)
		}
	}
	if expired != nil {
		_ = s.remove(ctx, expired) // the next reader tries again
	}
	return entries
}

func (s Store) rebuild(ctx context.Context) (entries []entry) {
	_ = s.locked(ctx, func() error { // without the index, the next reader scans again
		entries = s.scan()
		return s.writeIndex(entries)
	})
	if entries == nil {
		return s.scan()
	}
	return entries
}

// Tidy deletes the conversations that have expired, even if the index has lost them.
func (s Store) Tidy(ctx context.Context) {
	known := make(map[key]bool)
	for _, e := range s.index(ctx) {
		known[e.key] = true
	}
	if slices.ContainsFunc(s.keys(), func(k key) bool { return !known[k] }) {
		s.rebuild(ctx)
		s.index(ctx)
	}
}
