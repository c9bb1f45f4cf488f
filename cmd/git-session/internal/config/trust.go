package config

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
)

// approvals holds the digests of the approved texts.
const approvals store.State[[]string] = store.Approvals

// Trust is the list of commands and templates that the user approved in this
// clone, by their exact text. It is never shared.
type Trust struct{ dir *store.Dir }

// NewTrust returns the list kept in the clone's directory.
func NewTrust(dir *store.Dir) Trust { return Trust{dir} }

// Allows reports whether a text was approved. A damaged list approves nothing.
func (t Trust) Allows(text string) bool {
	return slices.Contains(approvals.Get(t.dir), record.Digest(text))
}

// Approve adds texts to the list.
func (t Trust) Approve(ctx context.Context, texts ...string) error {
	if len(texts) == 0 {
		return nil
	}
	return approvals.Update(ctx, t.dir, func(digests *[]string) error {
		for _, text := range texts {
			*digests = append(*digests, record.Digest(text))
		}
		*digests = slices.Compact(slices.Sorted(slices.Values(*digests)))
		return nil
	})
}
