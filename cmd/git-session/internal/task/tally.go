package task

import (
	"fmt"
	"strings"
)

// Counts counts items by state.
type Counts struct {
	Total   int `json:"total"`
	Todo    int `json:"todo"`
	Done    int `json:"done"`
	Stale   int `json:"stale"`
	Blocked int `json:"blocked"`
	Skipped int `json:"skipped"`
	// Recheck counts those of the stale ones whose change was only edited.
	Recheck int `json:"recheck"`
}

// A Tally counts items and criteria as a reader thinks of them.
type Tally struct {
	Total int `json:"total"`
	// Done includes Recheck. While the checks fail, those count as Doubted instead.
	Done    int `json:"done"`
	Recheck int `json:"recheck"`
	// Intact counts those of Recheck whose own lines all stand.
	Intact  int `json:"intact"`
	Doubted int `json:"doubted"`
	Todo    int `json:"todo"`
	Undone  int `json:"undone"`
	// Removed counts the undone ones that are too old to be open.
	Removed int `json:"removed"`
	Absent  int `json:"absent"`
	Blocked int `json:"blocked"`
	Skipped int `json:"skipped"`
}

func (c *Counts) add(item *Standing) {
	c.Total++
	switch item.State {
	case Todo:
		c.Todo++
	case Done:
		c.Done++
	case Stale:
		c.Stale++
	case Blocked:
		c.Blocked++
	case Skipped:
		c.Skipped++
	}
	if item.Change == Edited {
		c.Recheck++
	}
}

func (t *Tally) add(item *Standing) {
	t.Total++
	switch {
	case item.State == Todo:
		t.Todo++
	case item.State == Blocked:
		t.Blocked++
	case item.State == Skipped:
		t.Skipped++
	case item.State == Done:
		t.Done++
	case item.Change == Absent:
		t.Absent++
	case item.Change == Gone && item.Open:
		t.Undone++
	case item.Change == Gone:
		t.Removed++
	case item.Open:
		t.Doubted++
	default:
		t.Done++
		t.Recheck++
		if item.IsIntact {
			t.Intact++
		}
	}
}

// String gives "2 of 4 done (1 to recheck), 1 to do, 1 UNDONE".
func (t Tally) String() string {
	line := fmt.Sprintf("%d of %d done", t.Done, t.Total)
	if t.Recheck > t.Intact {
		line += fmt.Sprintf(" (%d %s)", t.Recheck-t.Intact, ToRecheck)
	}
	for _, part := range []struct {
		count int
		label string
	}{
		{t.Todo, "to do"}, {t.Undone, Undone}, {t.Doubted, ToRecheck}, {t.Absent, NotDoneHere},
		{t.Blocked, "blocked"}, {t.Skipped, "skipped"}, {t.Removed, "removed since"},
	} {
		if part.count > 0 {
			line += fmt.Sprintf(", %d %s", part.count, part.label)
		}
	}
	return line
}

// Settled counts what leaves nothing to do.
func (t Tally) Settled() int { return t.Done + t.Skipped + t.Removed }

// Bar draws the share that is settled. It is full only if all is.
func (t Tally) Bar() string {
	const cells = 10
	filled := cells * t.Settled() / max(t.Total, 1)
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", cells-filled) + "]"
}
