// Package trail keeps the logs of agents' conversations. Each is a private file in the clone's common
// git directory, with an event on each line, and is never part of a record or of the notes.
//
// Writing one needs no workspace, since the hooks that do it start no git.
package trail

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
)

const (
	logsDir = "conversation-logs"
	// forgottenDir has an empty file for each conversation that is not to be read from its transcript.
	forgottenDir = "conversations-forgotten"
	lockFile     = "conversation-logs.lock"

	// pruneEvery is the growth after which a file is looked at for what it no longer needs.
	pruneEvery = 128 << 10
	// MaxLog bounds a log.
	MaxLog = 2 << 20
)

// A Store holds the conversations of one clone.
type Store struct {
	// Dir is our folder in the common git directory.
	Dir *store.Dir
	Now time.Time
	// Lifetime is how long a conversation is kept after it was last active.
	Lifetime time.Duration
	// Machine is this one, as [Machine] names it.
	Machine string
}

// Machine names the processes that this one can see. A sandbox or a container has its own.
func Machine(host string) string {
	namespace, _ := os.Readlink("/proc/self/ns/pid") // only Linux has them
	return record.Digest(host, namespace)[:8]
}

// A key names a conversation's files. An id cannot, since a client may send anything.
type key string

const keyLength = 16

func keyOf(id string) key { return key(record.Digest(id)[:keyLength]) }

func (k key) log() string { return logsDir + "/" + string(k) + ".jsonl" }

func (s Store) keys() (keys []key) {
	for _, name := range s.Dir.List(logsDir) {
		if name, isLog := strings.CutSuffix(name, ".jsonl"); isLog {
			keys = append(keys, key(name))
		}
	}
	return keys
}

// Has reports whether a conversation has a log.
func (s Store) Has(id string) bool { return s.Dir.Exists(keyOf(id).log()) }

// HasIn is [Store.Has] for the clone with this common git directory.
func HasIn(commonDir, id string) bool {
	_, err := os.Stat(store.PathIn(commonDir, keyOf(id).log()))
	return err == nil
}

// Append masks and clips some events of one conversation, and adds them to its log.
func (s Store) Append(ctx context.Context, events ...conversation.Event) error {
	return s.append(ctx, list.Map(events, safe))
}

func (s Store) append(ctx context.Context, events []conversation.Event) error {
	if len(events) == 0 {
		return nil
	}
	return s.locked(ctx, func() error {
		file := keyOf(events[0].ID).log()
		lines := encode(events)
		// The line end before them closes a line that a crash has torn.
		size, err := s.Dir.AppendPrivately(file, slices.Concat([]byte("\n"), lines))
		if err != nil {
			return err
		}
		if size > MaxLog || hasPassedStep(size, len(lines)+1) {
			err = s.prune(keyOf(events[0].ID), int(size))
		}
		return cmp.Or(err, s.addToIndex(events))
	})
}

func hasPassedStep(size int64, added int) bool {
	return size/pruneEvery != (size-int64(added))/pruneEvery
}

func (s Store) locked(ctx context.Context, change func() error) error {
	unlock, err := s.Dir.Lock(ctx, lockFile)
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// prune rewrites a log only if that gains much, so that it is seldom done.
func (s Store) prune(k key, size int) error {
	events := conversation.Prune(s.events(k))
	lines := encode(events)
	if size > MaxLog {
		sizeOf := func(e conversation.Event) int { return len(encode([]conversation.Event{e})) }
		lines = encode(conversation.Shrink(events, len(lines)-MaxLog*3/4, sizeOf))
	}
	if size <= MaxLog && len(lines) > size*3/4 {
		return nil
	}
	return s.Dir.WritePrivately(k.log(), lines)
}

func encode(events []conversation.Event) []byte {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, e := range events {
		_ = encoder.Encode(e) // only a time after the year 9999 fails, and such an event is better lost
	}
	return lines.Bytes()
}

// Events returns what a conversation's log holds, as it was written. A damaged line is passed over.
func (s Store) Events(id string) []conversation.Event { return s.events(keyOf(id)) }

func (s Store) events(k key) (events []conversation.Event) {
	data, _ := s.Dir.Read(k.log()) // one that cannot be read holds nothing
	for line := range bytes.Lines(data) {
		var e conversation.Event
		if len(line) > 1 && json.Unmarshal(line, &e) == nil && e.Kind != "" {
			events = append(events, e)
		}
	}
	return events
}

// load returns the conversations that are still kept, the newest first. Of two from one moment, the
// earlier key's comes first.
func (s Store) load(keys []key) (loaded []*conversation.Conversation) {
	for _, k := range keys {
		if c := conversation.Fold(s.events(k)); !s.hasExpired(c.At) {
			c.Observe(s.Now, s.Machine, store.IsRunning)
			loaded = append(loaded, c)
		}
	}
	slices.SortStableFunc(loaded, func(a, b *conversation.Conversation) int { return b.At.Compare(a.At) })
	return loaded
}

func (s Store) hasExpired(active time.Time) bool { return s.Now.Sub(active) > s.Lifetime }

// Forget deletes conversations for good: none is read in again from its transcript.
func (s Store) Forget(ctx context.Context, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	for _, id := range ids {
		if err := s.LeaveOut(id); err != nil {
			return err
		}
	}
	return s.remove(ctx, list.Map(ids, keyOf))
}

// LeaveOut marks a conversation as one that is not to be read from its transcript.
func (s Store) LeaveOut(id string) error {
	if s.IsLeftOut(id) {
		return nil
	}
	return s.Dir.WriteDurably(forgottenDir+"/"+string(keyOf(id)), nil)
}

// IsLeftOut reports whether a conversation has that mark.
func (s Store) IsLeftOut(id string) bool { return s.Dir.Exists(forgottenDir + "/" + string(keyOf(id))) }

func (s Store) remove(ctx context.Context, keys []key) error {
	return s.locked(ctx, func() (err error) {
		gone := make(map[key]bool)
		for _, k := range keys {
			gone[k] = true
			err = errors.Join(err, s.Dir.Remove(k.log()))
		}
		entries, isThere := s.readIndex()
		if !isThere {
			return err
		}
		return errors.Join(err, s.writeIndex(slices.DeleteFunc(entries, func(e entry) bool { return gone[e.key] })))
	})
}

// Erase deletes every conversation.
func (s Store) Erase() error { return errors.Join(s.Dir.Remove(logsDir), s.Dir.Remove(indexFile)) }

// Merge is Append for events that the log may have already.
func (s Store) Merge(ctx context.Context, events []conversation.Event) error {
	if len(events) == 0 || s.IsLeftOut(events[0].ID) {
		return nil
	}
	known := make(map[string]bool)
	for _, e := range s.Events(events[0].ID) {
		known[e.Key()] = true
	}
	return s.append(ctx, list.Where(list.Map(events, safe), func(e conversation.Event) bool {
		isNew := !known[e.Key()]
		known[e.Key()] = true
		return isNew
	}))
}
