package vault

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

// Git's modes for what a snapshot can hold.
const (
	Regular    = "100644"
	Executable = "100755"
	Link       = "120000"
)

// A Version is a file's mode and the blob id of its content. The zero value is no file.
type Version struct {
	Mode string `json:"mode"`
	ID   string `json:"id"`
}

// Exists reports whether there is a file.
func (v Version) Exists() bool { return v.ID != "" }

// An Entry is one uncommitted path.
type Entry struct {
	Path string `json:"path"`
	// Base is in the snapshot's commit. The vault holds the content of the other two.
	Base    Version `json:"base,omitzero"`
	Staged  Version `json:"staged,omitzero"`
	Working Version `json:"working,omitzero"`
	// Cleaned says that Working is as git would store it, and not the bytes on disk.
	Cleaned bool `json:"cleaned,omitempty"`
	// IntentToAdd says that the path was in the index with no content, as after "git add -N".
	IntentToAdd bool `json:"intent_to_add,omitempty"`
}

// Why says what a snapshot was taken for.
type Why string

// Only a save point ever goes unasked.
const (
	Saved     Why = "saved"
	Discarded Why = "discarded"
	Carried   Why = "carried"
)

// A Manifest is a snapshot of uncommitted work.
type Manifest struct {
	ID string `json:"id"`
	// Order rises with each snapshot, whatever the clock does.
	Order int       `json:"order"`
	At    time.Time `json:"at"`
	Why   Why       `json:"why"`
	// Owner is a digest of the task's name.
	Owner string `json:"owner"`
	// Worktree is the id of the one that it was taken in. Older releases leave it out.
	Worktree string `json:"worktree,omitempty"`
	Head     string `json:"head,omitempty"`
	// Carry is the commit that holds it on the remote, if any.
	Carry string `json:"carry,omitempty"`
	// Settled says that it was restored or its work committed. It is then restored only by its id.
	Settled bool    `json:"settled,omitempty"`
	Entries []Entry `json:"entries"`
}

// Paths returns those of the entries.
func (m *Manifest) Paths() []string {
	paths := make([]string, len(m.Entries))
	for i, e := range m.Entries {
		paths[i] = e.Path
	}
	return paths
}

// Contents returns the ids of what the vault has to hold for the entry.
func (e Entry) Contents() (ids []string) {
	if e.Staged.Exists() && e.Staged.ID != e.Base.ID {
		ids = append(ids, e.Staged.ID)
	}
	if e.Working.Exists() {
		ids = append(ids, e.Working.ID)
	}
	return ids
}

// Contents returns those of all its entries, each once.
func (m *Manifest) Contents() (ids []string) {
	for _, e := range m.Entries {
		ids = append(ids, e.Contents()...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Check refuses a manifest, as from another clone, that names anything but files in a work tree.
func (m *Manifest) Check() error {
	isSound := func(v Version) bool {
		return v == Version{} || git.IsObjectID(v.ID) && slices.Contains([]string{Regular, Executable, Link}, v.Mode)
	}
	for _, e := range m.Entries {
		if !store.IsTrackable(e.Path) || !isSound(e.Base) || !isSound(e.Staged) || !isSound(e.Working) {
			return fmt.Errorf("the snapshot's entry for %q is not a file in the work tree", e.Path)
		}
	}
	if m.Head != "" && !git.IsObjectID(m.Head) {
		return fmt.Errorf("the snapshot's commit, %q, is malformed", m.Head)
	}
	return nil
}

// MarshalJSON quotes the path as Go does, since JSON cannot hold bytes that are not UTF-8.
func (e Entry) MarshalJSON() ([]byte, error) {
	type plain Entry
	quoted := strconv.Quote(e.Path)
	e.Path = quoted[1 : len(quoted)-1]
	return json.Marshal(plain(e))
}

// UnmarshalJSON undoes MarshalJSON.
func (e *Entry) UnmarshalJSON(data []byte) (err error) {
	type plain Entry
	if err := json.Unmarshal(data, (*plain)(e)); err != nil {
		return err
	}
	e.Path, err = strconv.Unquote(`"` + e.Path + `"`)
	return err
}

// Owner names a task in its snapshots.
func Owner(taskName string) string { return record.Digest(taskName)[:8] }
