package task

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// Memory returns the lessons that stand, oldest first, given the remember and
// drop records of all tasks.
func Memory(records []*record.Record) []*record.Record {
	return Fold("", records).List(record.KindRemember)
}

// Bound returns the task that a branch's bind records name, or "". The reader's
// own binding goes before a teammate's. A record that names the branch in Key
// says that the branch was renamed, and frees the name.
func Bound(branch, email string, binds []*record.Record) string {
	slices.SortFunc(binds, record.Compare)
	var own, anyones string
	for _, r := range binds {
		name := r.Task
		if r.Branch != branch {
			name = ""
		}
		anyones = name
		if r.Email() == strings.ToLower(email) {
			own = name
		}
	}
	if own != "" {
		return own
	}
	return anyones
}
