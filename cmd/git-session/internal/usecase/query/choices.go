package query

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/workspace"
)

// A Subject is a kind of thing that a shell may complete.
type Subject int

// The subjects. The zero value is none.
const (
	TaskNames Subject = iota + 1
	ItemIDs
	QuestionIDs
	RecordIDs
	CheckNames
	RemoteNames
)

// A Choice is one completion.
type Choice struct{ Word, Description string }

// Choices lists the names or ids of a subject. What cannot be read is left out.
func Choices(ctx context.Context, w *workspace.Workspace, subject Subject) (choices []Choice) {
	state, err := w.State(ctx)
	if err != nil {
		return nil
	}
	add := func(word, description string) { choices = append(choices, Choice{word, description}) }
	switch subject {
	case TaskNames:
		states, _ := branches.Outlines(ctx, w)
		for _, other := range states {
			add(other.Name, other.CurrentGoal())
		}
	case ItemIDs:
		for _, item := range state.Items {
			add(record.Short(item.Key), item.First.Text)
		}
		for _, criterion := range state.Brief().Acceptance {
			if key := record.ItemKey(state.Name, criterion); state.Item(key) == nil {
				add(record.Short(key), criterion)
			}
		}
	case QuestionIDs:
		for _, q := range state.Questions {
			add(record.Short(q.ID), q.Text)
		}
	case RecordIDs:
		for _, r := range slices.Backward(state.Records[max(0, len(state.Records)-100):]) {
			add(record.Short(r.ID), string(r.Kind)+": "+r.Text)
		}
	case CheckNames:
		for _, check := range w.Checks(state) {
			add(check.Name, check.Command)
		}
	case RemoteNames:
		for _, remote := range w.Remotes().All {
			add(remote, "")
		}
	}
	return choices
}
