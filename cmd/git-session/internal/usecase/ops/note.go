package ops

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// NoteRequest is a progress report, the current goal, or a trap to avoid.
type NoteRequest struct {
	Text    workspace.Text `arg:"" json:"text" help:"What to record."`
	Goal    bool           `json:"goal,omitempty" help:"It is the current goal."`
	Caution bool           `json:"caution,omitempty" help:"It is a trap to avoid."`
	Cost    workspace.Text `json:"cost,omitempty" placeholder:"AMOUNT" help:"What the step cost, such as 0.42 USD or 1200 tokens."`
}

func (r *NoteRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) (err error) {
	note := record.Record{Kind: record.KindNote, Text: string(r.Text)}
	switch {
	case r.Goal && r.Caution:
		return fault.Usage("usage", "a note cannot be both a goal and a caution").Hint("record two notes")
	case r.Goal:
		note.Kind = record.KindGoal
	case r.Caution:
		note.Kind = record.KindCaution
	}
	if r.Cost != "" { // it adds to the total, so it is never a repeat
		if note.Cost, err = parseCost(string(r.Cost)); err != nil {
			return err
		}
		return tx.Add(note)
	}
	return addText(tx, note)
}

func (r *NoteRequest) needs() workspace.Filter { return neededToAdd(r.Text) }

// neededToAdd picks the records that addText looks at.
func neededToAdd(typed workspace.Text) workspace.Filter {
	normal := text.Normal(string(typed))
	return func(kind record.Kind, other string) bool {
		switch kind {
		case record.KindBrief, record.KindGoal, record.KindClose, record.KindResume, record.KindDrop:
			return true
		}
		return text.Normal(other) == normal
	}
}

// addText adds a record that only holds a text, unless the task has it already.
func addText(tx *workspace.Tx, r record.Record) error {
	existing := tx.State.Find(r.Kind, r.Text)
	if goal := tx.State.Goal; r.Kind == record.KindGoal && goal != nil && goal.Clock > tx.State.GoalRevisedAt() && text.Normal(goal.Text) == text.Normal(r.Text) {
		existing = goal
	}
	if existing != nil {
		tx.Skip(existing)
		return nil
	}
	noticeRestatement(tx, r)
	return tx.Add(r)
}

// noticeRestatement warns of a copy that could drift from the brief's own words.
func noticeRestatement(tx *workspace.Tx, r record.Record) {
	if len(tx.State.Revisions()) == 0 || r.Source != nil {
		return
	}
	brief := tx.State.Brief()
	lines := []string{brief.Goal}
	for _, list := range brief.Lists() {
		lines = append(lines, *list.Entries...)
	}
	if loose := text.Loose(r.Text); slices.ContainsFunc(lines, func(line string) bool { return text.Loose(line) == loose }) {
		tx.Notice("record what is new; git session brief shows the brief", "%q only restates the brief", text.Shorten(r.Text, 80))
	}
}

// TriedRequest records a dead end.
type TriedRequest struct {
	Text workspace.Text `arg:"" json:"text" help:"What was tried, and why it failed."`
}

func (r *TriedRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	return addText(tx, record.Record{Kind: record.KindTried, Text: string(r.Text)})
}

func (r *TriedRequest) needs() workspace.Filter { return neededToAdd(r.Text) }

// RememberRequest records a lesson for all tasks.
type RememberRequest struct {
	Text workspace.Text `arg:"" json:"text" help:"The lesson."`
}

func (r *RememberRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	memory, err := tx.Memory()
	if err != nil {
		return err
	}
	if known := memory.Find(record.KindRemember, string(r.Text)); known != nil {
		tx.Skip(known)
		return nil
	}
	return tx.Add(record.Record{Kind: record.KindRemember, Text: string(r.Text)})
}
