package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// The words that mark finished work which does not simply stand.
const (
	Undone      = "UNDONE"
	NotDoneHere = "not done here"
	ToRecheck   = "to recheck"
	OnNoFile    = "rests on no file"
)

// Checklist lists the items in the order in which they were added.
type Checklist struct {
	// Counts are of Items. Tally is what the text shows, with the criteria.
	Counts Counts `json:"counts"`
	Tally  Tally  `json:"tally"`
	// First is the text of the first open item, and FirstID its id.
	First   string `json:"first"`
	FirstID string `json:"first_id"`
	Items   []Item `json:"items"`
	// Criteria are the brief's acceptance criteria. One that was marked is in Items too.
	Criteria []Item `json:"criteria"`
}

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
	Doubted int `json:"doubted"`
	Todo    int `json:"todo"`
	Undone  int `json:"undone"`
	// Removed counts the undone ones that are too old to be open.
	Removed int `json:"removed"`
	Absent  int `json:"absent"`
	Blocked int `json:"blocked"`
	Skipped int `json:"skipped"`
}

// An Item is one line of the checklist.
type Item struct {
	ID    string         `json:"id"`
	Text  string         `json:"text"`
	State task.ItemState `json:"state" enum:"todo,done,stale,blocked,skipped"`
	// Change says what became of a finished item's work, and Flag says it in a word or two.
	Change task.Change `json:"change,omitempty" enum:"unbound,same,gone,absent,edited"`
	Flag   string      `json:"flag,omitempty"`
	// Open marks one to work on.
	Open bool `json:"open,omitempty"`
	// Why says what made it blocked, skipped or stale.
	Why       string   `json:"why,omitempty"`
	Files     []string `json:"files,omitempty"`
	Feedback  bool     `json:"feedback,omitempty"`
	Manual    bool     `json:"manual,omitempty"`
	Mark      string   `json:"mark,omitempty"`
	Criterion bool     `json:"criterion,omitempty"`
	// Taken says who is on it.
	Taken string `json:"taken,omitempty"`
	// Earlier marks one that was settled before the last two handoffs.
	Earlier bool `json:"earlier,omitempty"`
}

// ChecklistOf judges a task's items and criteria.
func ChecklistOf(j *task.Judge) Checklist {
	s := j.State
	c := Checklist{Criteria: []Item{}}
	isCriterion := make(map[string]bool)
	for _, criterion := range s.Brief().Acceptance {
		item := Item{ID: record.ItemKey(s.Name, criterion), Text: criterion, State: task.Todo}
		if marked := s.Item(item.ID); marked != nil {
			item = itemOf(j, marked)
		} else {
			c.Tally.add(item)
		}
		item.Criterion = true
		isCriterion[item.ID] = true
		c.Criteria = append(c.Criteria, item)
	}
	c.Items = mapped(s.Items, func(i *task.Item) Item {
		item := itemOf(j, i)
		item.Criterion = isCriterion[item.ID]
		c.Counts.add(item)
		c.Tally.add(item)
		return item
	})
	if first := j.FirstOpen(); first != nil {
		c.First = first.First.Text
		c.FirstID = first.Key
	}
	return c
}

// All returns the items, and then the criteria that nobody has marked.
func (c Checklist) All() []Item {
	all := slices.Clone(c.Items)
	for _, criterion := range c.Criteria {
		if !slices.ContainsFunc(c.Items, func(item Item) bool { return item.ID == criterion.ID }) {
			criterion.Open = true
			all = append(all, criterion)
		}
	}
	return all
}

func itemOf(j *task.Judge, i *task.Item) Item {
	standing := j.Item(i)
	current := i.Current()
	item := Item{
		ID:       i.Key,
		Text:     i.First.Text,
		State:    standing.State,
		Change:   standing.Change,
		Flag:     FlagOf(standing),
		Open:     standing.Open,
		Why:      cmp.Or(why(standing), current.Reason),
		Files:    record.Distinct(standing.Differing, standing.Moved, i.Paths),
		Feedback: i.Feedback,
		Manual:   i.IsManual(),
		Earlier:  !standing.Open && standing.State != task.Blocked && j.State.IsEarlier(current),
	}
	if current.Source != nil && standing.Change == task.Unbound { // it says that it was imported
		item.Flag = ""
	}
	if current.Item != nil {
		item.Mark = current.Item.Mark
	}
	return item
}

// FlagOf returns the mark of a finished item, if it needs one.
func FlagOf(s task.Standing) string {
	switch s.Change {
	case task.Unbound:
		return OnNoFile
	case task.Edited:
		return ToRecheck
	case task.Gone:
		return Undone
	case task.Absent:
		return NotDoneHere
	}
	return ""
}

// Describe says in a few words where an unsettled item stands, and why.
func Describe(s task.Standing) string {
	switch s.State {
	case task.Todo:
		return "to do"
	case task.Stale:
		return FlagOf(s) + " (" + why(s) + ")"
	}
	return string(s.State)
}

// why says what happened to a stale item's change.
func why(s task.Standing) string {
	switch {
	case s.Change == task.Gone && s.Cause == nil:
		return "its change is in no branch, stash or snapshot"
	case s.Change == task.Gone:
		return "its change was taken out" + causeWords(s.Cause)
	case s.Change == task.Absent:
		return placeWords(s.Place)
	case s.Change != task.Edited:
		return ""
	case len(s.Differing) == 0:
		return "the code has changed"
	}
	words := s.Differing[0] + " changed"
	if s.Fate != nil {
		words = fateWords(*s.Fate)
	}
	words += causeWords(s.Cause)
	if len(s.Differing) > 1 {
		return words + "; also " + text.List(s.Differing[1:])
	}
	return words
}

func causeWords(cause *task.Commit) string {
	switch {
	case cause == nil:
		return ""
	case cause.ID == "":
		return " in an uncommitted edit"
	}
	return fmt.Sprintf(` in %s, "%s"`, record.Short(cause.ID), text.Shorten(text.OneLine(text.Clean(cause.Subject)), 60))
}

func placeWords(place task.Place) string {
	switch place.Kind {
	case task.OnBranch, task.OnRemote:
		return "its change is on " + place.Name
	case task.InStash:
		return "its change is in " + place.Name
	case task.InSnapshot:
		return "its change is in a snapshot"
	case task.Carried:
		return "its change was carried from " + place.Name
	}
	return "its change has not reached this clone"
}

func fateWords(fate task.Fate) string {
	if fate.To == "" {
		return fate.Path + " was deleted"
	}
	return fate.Path + " was renamed to " + fate.To
}

func (c *Counts) add(item Item) {
	c.Total++
	switch item.State {
	case task.Todo:
		c.Todo++
	case task.Done:
		c.Done++
	case task.Stale:
		c.Stale++
	case task.Blocked:
		c.Blocked++
	case task.Skipped:
		c.Skipped++
	}
	if item.Change == task.Edited {
		c.Recheck++
	}
}

func (t *Tally) add(item Item) {
	t.Total++
	switch {
	case item.State == task.Todo:
		t.Todo++
	case item.State == task.Blocked:
		t.Blocked++
	case item.State == task.Skipped:
		t.Skipped++
	case item.State == task.Done:
		t.Done++
	case item.Change == task.Absent:
		t.Absent++
	case item.Change == task.Gone && item.Open:
		t.Undone++
	case item.Change == task.Gone:
		t.Removed++
	case item.Open:
		t.Doubted++
	default:
		t.Done++
		t.Recheck++
	}
}

// String gives "2 of 4 done (1 to recheck), 1 to do, 1 UNDONE".
func (t Tally) String() string {
	line := fmt.Sprintf("%d of %d done", t.Done, t.Total)
	if t.Recheck > 0 {
		line += fmt.Sprintf(" (%d %s)", t.Recheck, ToRecheck)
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
