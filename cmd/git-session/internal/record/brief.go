package record

import (
	"cmp"
	"slices"
)

// A Brief is one whole revision of a task's contract.
type Brief struct {
	Revision      int      `json:"revision"`
	Goal          string   `json:"goal,omitempty"`
	Source        []string `json:"source,omitempty"`
	Scope         []string `json:"scope,omitempty"`
	Inputs        []string `json:"inputs,omitempty"`
	Deliverables  []string `json:"deliverables,omitempty"`
	Constraints   []string `json:"constraints,omitempty"`
	Acceptance    []string `json:"acceptance,omitempty"`
	Verification  []string `json:"verification,omitempty"`
	OpenQuestions []string `json:"open_questions,omitempty"`
	OutOfScope    []string `json:"out_of_scope,omitempty"`
	// Dir is the folder that the inputs are relative to, and the commands run in.
	Dir string `json:"dir,omitempty"`
}

// A BriefList is one of a brief's lists, with its JSON name.
type BriefList struct {
	Name    string
	Entries *[]string
}

// Lists returns every field but the goal, in reading order.
func (b *Brief) Lists() []BriefList {
	return []BriefList{
		{"source", &b.Source}, {"scope", &b.Scope}, {"inputs", &b.Inputs}, {"deliverables", &b.Deliverables},
		{"constraints", &b.Constraints}, {"acceptance", &b.Acceptance}, {"verification", &b.Verification},
		{"open_questions", &b.OpenQuestions}, {"out_of_scope", &b.OutOfScope},
	}
}

// Merge takes other's goal if it has one, and adds the entries that b lacks. It
// changes no slice that b had.
func (b *Brief) Merge(other *Brief) {
	if other.Goal != "" {
		b.Goal = other.Goal
	}
	b.Dir = cmp.Or(other.Dir, b.Dir)
	more := other.Lists()
	for i, list := range b.Lists() {
		*list.Entries = Distinct(*list.Entries, *more[i].Entries)
	}
}

// Without returns what b says and other does not.
func (b *Brief) Without(other *Brief) *Brief {
	rest := *b
	if rest.Goal == other.Goal {
		rest.Goal = ""
	}
	rest.Dir = ""
	said := other.Lists()
	for i, list := range rest.Lists() {
		*list.Entries = slices.DeleteFunc(slices.Clone(*list.Entries), func(entry string) bool { return slices.Contains(*said[i].Entries, entry) })
	}
	return &rest
}
