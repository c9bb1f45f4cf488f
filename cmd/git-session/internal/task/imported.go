package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// An Import is what a task has from earlier readings of one file.
type Import struct {
	// Records are those that the file still stands for, the ones that the user dropped too.
	Records []*record.Record
	// Brief is what the file has added to the brief, and not taken back.
	Brief *record.Brief
	// ReplacedGoal is the goal that the file's own took the place of.
	ReplacedGoal string

	touched map[string]bool // ids and items' keys
}

// ImportOf returns what came from a file.
func (s *State) ImportOf(file record.Source) Import {
	earlier := Import{Brief: new(record.Brief), touched: make(map[string]bool)}
	withdrawn := make(map[string]bool)
	previous := new(record.Brief)
	var source record.Source
	for _, r := range s.Records {
		isFiles := r.Source != nil && r.Source.IsSameFile(file)
		switch {
		case r.Kind == record.KindBrief && !s.dropped[r.ID]:
			if isFiles && *r.Source != source { // a revision by flags keeps the source of the one before
				if r.Brief.Goal != previous.Goal && previous.Goal != earlier.Brief.Goal {
					earlier.ReplacedGoal = previous.Goal
				}
				earlier.Brief = earlier.Brief.Without(previous.Without(r.Brief))
				earlier.Brief.Merge(r.Brief.Without(previous))
			}
			if r.Source != nil {
				source = *r.Source
			}
			previous = r.Brief
		case r.Kind == record.KindDrop && r.Source != nil:
			withdrawn[r.Target] = !s.dropped[r.ID]
		case isFiles && r.Kind != record.KindBrief:
			earlier.Records = append(earlier.Records, r)
		case r.Source == nil && !s.dropped[r.ID]:
			earlier.touch(r)
		}
	}
	earlier.Records = slices.DeleteFunc(earlier.Records, func(r *record.Record) bool { return withdrawn[r.ID] })
	return earlier
}

func (i Import) touch(r *record.Record) {
	for _, id := range append([]string{r.Target}, r.Supersedes...) {
		i.touched[id] = true
	}
	if r.Kind.IsItem() {
		i.touched[r.Key] = true
	}
}

// IsTouched reports whether someone has since answered, replaced, dropped or worked on a record.
func (i Import) IsTouched(r *record.Record) bool {
	return i.touched[r.ID] || r.Kind.IsItem() && i.touched[r.Key]
}
