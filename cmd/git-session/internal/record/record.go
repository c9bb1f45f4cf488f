// Package record defines what git-session stores: the kinds of record, their
// encoding and their ids. It is pure.
//
// Users' data depends on these JSON names and meanings. Add to them; never
// change one.
package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/text"
)

// A Record is one immutable fact about a task.
type Record struct {
	Format int    `json:"format"`
	ID     string `json:"id,omitempty"`
	Kind   Kind   `json:"kind"`
	Task   string `json:"task"`
	// Clock orders records: microseconds since 1970, or one more than the highest
	// that the writer had seen.
	Clock   int64     `json:"clock"`
	At      time.Time `json:"at"`
	Author  string    `json:"author"` // "Name <email>"
	Agent   string    `json:"agent,omitempty"`
	Session string    `json:"session,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	Commit  string    `json:"commit,omitempty"` // HEAD when it was written
	Text    string    `json:"text,omitempty"`
	// Key names the item, check or step that a series of records is about.
	Key string `json:"key,omitempty"`
	// Batch is the digest of the batch that wrote it.
	Batch string `json:"batch,omitempty"`
	// Supersedes names the records that this one replaces. What its writer had not
	// seen is not named, so concurrent records show.
	Supersedes []string `json:"supersedes,omitempty"`
	Body

	// Provisional marks one that is not stored and has no id. It stands for what committed text
	// says of a handoff whose notes are missing.
	Provisional bool `json:"-"`
}

// Handle returns what a user would type to name the record.
func (r *Record) Handle() string { return cmp.Or(Short(r.ID), text.Shorten(r.Text, 200)) }

// Compare orders records by clock, then id.
func Compare(a, b *Record) int {
	if a.Clock != b.Clock {
		return cmp.Compare(a.Clock, b.Clock)
	}
	return cmp.Compare(a.ID, b.ID)
}

// Who names the author for a reader, with the agent if one wrote the record.
func (r *Record) Who() string {
	name, _, _ := strings.Cut(r.Author, " <")
	if r.Agent != "" {
		return name + " (" + r.Agent + ")"
	}
	return name
}

// IsConfirmation reports whether a passing check, and not a person, marked an item done.
func (r *Record) IsConfirmation() bool { return r.Item != nil && r.Item.Confirmed }

// IsRecheck reports whether a done record only says again that earlier work holds.
func (r *Record) IsRecheck() bool { return r.Item != nil && (r.Item.Rechecked || r.Item.Confirmed) }

// Email returns the author's address, in lower case.
func (r *Record) Email() string {
	_, email, _ := strings.Cut(r.Author, " <")
	return strings.ToLower(strings.TrimSuffix(email, ">"))
}

// IsBy reports whether the person with this address wrote it.
func (r *Record) IsBy(email string) bool {
	_, own, _ := strings.Cut(r.Author, " <")
	return strings.EqualFold(strings.TrimSuffix(own, ">"), email)
}

// ShortLength is the length of an id as it is shown.
const ShortLength = 7

// Short abbreviates the id of a record, an item or a commit.
func Short(id string) string { return id[:min(len(id), ShortLength)] }

// ItemKey identifies a checklist item, so that two clones that add the same text
// get one item.
func ItemKey(task, itemText string) string { return Digest(task, text.Normal(itemText))[:16] }

// Digest returns the SHA-256 of the parts, each followed by a zero byte.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00") + "\x00"))
	return hex.EncodeToString(sum[:])
}

// Distinct joins lists into a new one, without texts that repeat an earlier one.
func Distinct(lists ...[]string) []string {
	var distinct []string
	seen := make(map[string]bool)
	for _, list := range lists {
		for _, entry := range list {
			if normal := text.Normal(entry); !seen[normal] {
				seen[normal] = true
				distinct = append(distinct, entry)
			}
		}
	}
	return distinct
}

// Words returns all that someone wrote in the record.
func (r *Record) Words() string {
	parts := []string{r.Text, r.Reason}
	if r.Question != nil {
		parts = append(parts, r.Question.Options...)
	}
	if r.Handoff != nil {
		parts = slices.Concat(parts, r.Handoff.Next, r.Handoff.Steps)
	}
	if r.Pause != nil {
		parts = append(parts, r.Pause.Phase, r.Pause.Next)
	}
	if r.Result != nil {
		parts = append(parts, r.Result.Command, r.Result.Output)
	}
	if r.Brief != nil {
		parts = append(parts, r.Brief.Goal)
		for _, list := range r.Brief.Lists() {
			parts = append(parts, *list.Entries...)
		}
	}
	return strings.Join(parts, "\n")
}
