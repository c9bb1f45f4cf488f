package agent

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/gitdir"
	"git-session/cmd/git-session/internal/list"
)

// claims tell which of a worktree's conversations made an edit.
type claims struct {
	Files []claim `json:"files"`
	// Unnamed is the time of this turn's last edit of files that the call did not name.
	Unnamed   time.Time `json:"unnamed,omitzero"`
	HasEdited bool      `json:"edited"`
}

// A claim holds for as long as the file's time stays the same.
type claim struct {
	Path     string    `json:"path"`
	Modified time.Time `json:"modified"`
}

func (c *claims) claim(at gitdir.Place, paths []string) {
	const maxClaims = 100
	for _, path := range list.First(paths, maxClaims) {
		c.Files = slices.DeleteFunc(c.Files, func(old claim) bool { return old.Path == path })
		c.Files = append(c.Files, claim{path, at.Modified(path)})
	}
	c.Files = c.Files[max(0, len(c.Files)-maxClaims):]
}

// isOwn reports whether a changed file counts for this conversation: it does unless only
// another has claimed it.
func (c *claims) isOwn(path string, modified time.Time, others []turn) bool {
	isIt := func(claimed claim) bool { return claimed.Path == path && claimed.Modified.Equal(modified) }
	if slices.ContainsFunc(c.Files, isIt) {
		return true
	}
	return !slices.ContainsFunc(others, func(other turn) bool {
		return slices.ContainsFunc(other.Files, isIt) || !c.HasEdited && modified.Before(other.Unnamed)
	})
}
