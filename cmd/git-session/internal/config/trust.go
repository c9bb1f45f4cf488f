package config

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
)

const trustFile = "trusted.json"

// Trust is the list of commands and templates that the user approved in this
// clone, by their exact text. It is never shared.
type Trust struct{ dir *local.Dir }

// NewTrust returns the list kept in the clone's directory.
func NewTrust(dir *local.Dir) Trust { return Trust{dir} }

// Allows reports whether a text was approved. A damaged list approves nothing.
func (t Trust) Allows(text string) bool {
	digests, _ := local.Load[[]string](t.dir, trustFile)
	return slices.Contains(digests, record.Digest(text))
}

// Approve adds texts to the list.
func (t Trust) Approve(ctx context.Context, texts ...string) error {
	if len(texts) == 0 {
		return nil
	}
	unlock, err := t.dir.Lock(ctx, "trusted.lock")
	if err != nil {
		return err
	}
	defer unlock()
	digests, _ := local.Load[[]string](t.dir, trustFile)
	for _, text := range texts {
		digests = append(digests, record.Digest(text))
	}
	slices.Sort(digests)
	return local.Save(t.dir, trustFile, slices.Compact(digests))
}
