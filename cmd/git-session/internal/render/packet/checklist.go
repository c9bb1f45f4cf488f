package packet

import (
	"cmp"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// Checklist lists the items in the order in which they were added.
type Checklist struct {
	// Counts are of Items. Tally is what the text shows, with the criteria.
	Counts task.Counts `json:"counts"`
	Tally  task.Tally  `json:"tally"`
	// First is the text of the first open item, and FirstID its id.
	First   string `json:"first"`
	FirstID string `json:"first_id"`
	Items   []Item `json:"items"`
	// Criteria are the brief's acceptance criteria. One that was marked is in Items too.
	Criteria []Item `json:"criteria"`
}

// An Item is one line of the checklist.
type Item struct {
	ID    string         `json:"id"`
	Text  string         `json:"text"`
	State task.ItemState `json:"state" enum:"todo,done,stale,blocked,skipped"`
	// Change says what became of a finished item's work, and Flag says it in a word or two.
	Change task.Change `json:"change,omitempty" enum:"unbound,same,gone,absent,edited"`
	Flag   string      `json:"flag,omitempty"`
	// Intact says that every line of its work stands.
	Intact bool `json:"intact,omitempty"`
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

// ChecklistOf returns a task's items and criteria.
func ChecklistOf(v *task.View) Checklist { return checklistOf(v, Audience{}) }

func checklistOf(v *task.View, audience Audience) Checklist {
	items := v.Items
	criteria := v.Criteria
	if audience.TextBudget > 0 { // the text has the others in the brief and the progress note
		criteria = nil
		items = list.Where(items, func(s *task.Standing) bool {
			isRecentSkip := s.State == task.Skipped && !isEarlier(v, s)
			isListed := s.Open || isRecentSkip
			return isListed && !s.IsCriterion
		})
	}
	itemOf := func(s *task.Standing) Item { return ItemOf(v, s) }
	c := Checklist{Counts: v.Counts, Tally: v.Tally, Items: list.Map(items, itemOf), Criteria: list.Map(criteria, itemOf)}
	for i, criterion := range c.Criteria {
		c.Criteria[i].Open = criterion.Open && v.Item(criterion.ID) != nil
	}
	if v.First != nil {
		c.First = v.First.Text()
		c.FirstID = v.First.Key
	}
	return c
}

// ItemOf words one item.
func ItemOf(v *task.View, s *task.Standing) Item {
	current := s.Current()
	item := Item{
		ID:        s.Key,
		Text:      s.Text(),
		State:     s.State,
		Change:    s.Change,
		Flag:      flagOf(s),
		Intact:    s.IsIntact,
		Open:      s.Open,
		Why:       cmp.Or(s.Why(), current.Reason),
		Files:     record.Distinct(s.Differing, s.Moved, s.Paths),
		Feedback:  s.Feedback,
		Manual:    s.IsManual(),
		Criterion: s.IsCriterion,
		Earlier:   isEarlier(v, s),
	}
	if current.Item != nil {
		item.Mark = current.Item.Mark
	}
	if s.IsAnothers {
		item.Taken = v.TakenWords(s.Taken)
	} else if s.Taken != nil {
		item.Taken = "taken by you"
	}
	return item
}

func flagOf(s *task.Standing) string {
	switch current := s.Current(); {
	case current.Source != nil && s.State == task.Todo && s.Taken == nil:
		return current.Source.Quotation()
	case current.Source != nil && s.Change == task.Unbound: // its detail says that it was imported
		return ""
	}
	return s.Flag()
}

func isEarlier(v *task.View, s *task.Standing) bool {
	return !s.Open && s.State != task.Blocked && v.State.IsEarlier(s.Current())
}
