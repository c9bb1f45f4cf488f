package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// Obstacles are what stands between a task and the definition of done.
type Obstacles struct {
	// Criteria are the acceptance criteria that are not marked done.
	Criteria []string
	// Items are the others that are neither done nor skipped.
	Items     []*Item
	Questions []*Question
	Unproven  bool
}

// Obstacles judges the task against the code and its gate.
func (s *State) Obstacles(code Code, gate Gate) Obstacles {
	o := Obstacles{Criteria: s.Unmet(code), Unproven: !gate.Suffices()}
	for _, item := range s.Items {
		isListed := slices.ContainsFunc(o.Criteria, func(c string) bool { return record.ItemKey(s.Name, c) == item.Key })
		if !item.State(code).IsSettled() && !isListed {
			o.Items = append(o.Items, item)
		}
	}
	for _, q := range s.Questions {
		if q.IsBlocking() {
			o.Questions = append(o.Questions, q)
		}
	}
	return o
}
