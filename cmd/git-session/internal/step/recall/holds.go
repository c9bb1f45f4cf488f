package recall

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// Describe returns a lesson as it is shown. One that does not stand says why in its flag, and
// so does one that stands though its evidence has changed.
func (f *Finder) Describe(r *record.Record) (entry packet.Entry, stands bool, err error) {
	state, err := f.StateOf(r.Task)
	if err != nil {
		return entry, false, err
	}
	entry, stands = packet.Lesson(state, r, f.Now)
	if r.Kind == record.KindRemember { // any task may have dropped it
		memory, err := f.Read(journal.Memory)
		if err != nil {
			return entry, false, err
		}
		if stands = !task.Fold("", memory).IsDropped(r.ID); !stands {
			entry.Flag = packet.Dropped
		}
	}
	if stands && entry.Flag == "" {
		entry.Flag = f.doubt(r)
	}
	return entry, stands, nil
}

// doubt goes by the files as they are on disk.
func (f *Finder) doubt(r *record.Record) string {
	var doubts []string
	for _, e := range r.Evidence {
		if e.Kind != record.ByFile || e.Blob == "" {
			continue
		}
		now := f.presentName(e.Ref)
		content, err := f.Files.ReadStart(now, workspace.MaxFile)
		switch {
		case err != nil:
			doubts = append(doubts, "evidence is gone: "+e.Ref)
		case e.Sample == "" && !hasID(content, e.Blob): // the first release kept no lines to go by
			doubts = append(doubts, now+" has been edited since")
		case !task.SampleStands(e.Sample, content):
			doubts = append(doubts, "evidence changed since: "+now)
		}
	}
	return strings.Join(doubts, "; ")
}

func (f *Finder) presentName(old string) string {
	if f.Files.Exists(old) {
		return old
	}
	for _, name := range slices.Sorted(maps.Keys(f.Renames.From)) {
		if slices.Contains(f.Renames.Names(name), old) && f.Files.Exists(name) {
			return name
		}
	}
	return old
}

func hasID(content []byte, blob string) bool {
	hash := sha256.New()
	if len(blob) == 2*sha1.Size {
		hash = sha1.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(content), content)
	return hex.EncodeToString(hash.Sum(nil)) == blob
}
