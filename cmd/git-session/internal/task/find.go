package task

import (
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
)

// FindItem resolves an item or an acceptance criterion, and returns the start of
// a record about it. A criterion becomes an item when it is first marked.
func (s *State) FindItem(wanted string) (record.Record, error) {
	if item := s.Item(record.ItemKey(s.Name, wanted)); item != nil {
		return item.NextRecord(), nil
	}
	var candidates []candidate[record.Record]
	for _, item := range s.Items {
		ids := append([]string{item.Key, item.First.ID}, item.Changes.IDs()...)
		candidates = append(candidates, candidate[record.Record]{ids, item.First.Text, item.NextRecord()})
	}
	for _, criterion := range s.Brief().Acceptance {
		if key := record.ItemKey(s.Name, criterion); s.Item(key) == nil {
			candidates = append(candidates, candidate[record.Record]{[]string{key}, criterion, record.Record{Key: key, Text: criterion}})
		}
	}
	return resolve(wanted, candidates, "item", `git session status lists them; for work that is not listed: git session done --new "what was done"`)
}

// NextRecord returns the start of a record that changes the item's state.
func (i *Item) NextRecord() record.Record {
	return record.Record{Key: i.Key, Text: i.First.Text, Supersedes: i.Changes.IDs()}
}

// FindQuestion prefers open questions, and then finds those that are settled.
func (s *State) FindQuestion(wanted string) (*Question, error) {
	const listing = "git session status lists them under Open questions"
	var open, settled []candidate[*Question]
	for _, q := range s.Questions {
		open = append(open, candidate[*Question]{[]string{q.ID}, q.Text, q})
	}
	for _, decision := range s.Decisions {
		if q := decision.Question; q != nil {
			settled = append(settled, candidate[*Question]{[]string{q.ID, decision.ID}, q.Text, &Question{Record: q, Answer: decision.Record}})
		}
	}
	found, err := resolve(wanted, open, "question", listing)
	if fault.Is(err, fault.NotFound) {
		return resolve(wanted, settled, "question", listing)
	}
	return found, err
}

// FindDecision resolves a decision or a proposal.
func (s *State) FindDecision(wanted string) (*record.Record, error) {
	var records []*record.Record
	for _, decision := range s.Decisions {
		records = append(records, decision.Record)
	}
	for _, q := range s.Questions {
		if q.Kind == record.KindDecide {
			records = append(records, q.Record)
		}
	}
	return resolve(wanted, recordCandidates(records), "decision", "git session status lists them under Decided")
}

// FindRecord resolves one of records. Listing is the command that lists them.
func FindRecord(wanted string, records []*record.Record, listing string) (*record.Record, error) {
	return resolve(wanted, recordCandidates(records), "record", listing)
}

// recordCandidates lets an item's id name the record that added it.
func recordCandidates(records []*record.Record) []candidate[*record.Record] {
	candidates := make([]candidate[*record.Record], 0, len(records))
	seen := make(map[string]bool)
	for _, r := range records {
		c := candidate[*record.Record]{ids: []string{r.ID}, text: r.Text, value: r}
		if r.Kind.IsItem() && seen[r.Key] {
			c.text = "" // it only repeats the item's text
		} else if r.Kind.IsItem() {
			c.ids = append(c.ids, r.Key)
			seen[r.Key] = true
		}
		candidates = append(candidates, c)
	}
	return candidates
}
