package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// NoteRequest is a progress report, the current goal, or a trap to avoid.
type NoteRequest struct {
	Text    Text `arg:"" json:"text" help:"What to record."`
	Goal    bool `json:"goal,omitempty" help:"It is the current goal."`
	Caution bool `json:"caution,omitempty" help:"It is a trap to avoid."`
	Cost    Text `json:"cost,omitempty" placeholder:"AMOUNT" help:"What the step cost, such as 0.42 USD or 1200 tokens."`
}

func (r *NoteRequest) apply(_ context.Context, d *draft) (err error) {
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
		return d.add(note)
	}
	return d.addText(note)
}

func (r *NoteRequest) needs() func(record.Kind, string) bool { return neededToAdd(r.Text) }

// neededToAdd picks the records that addText looks at.
func neededToAdd(typed Text) func(record.Kind, string) bool {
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
func (d *draft) addText(r record.Record) error {
	existing := d.state.Find(r.Kind, r.Text)
	if goal := d.state.Goal; r.Kind == record.KindGoal && goal != nil && goal.Clock > d.state.GoalRevisedAt() && text.Normal(goal.Text) == text.Normal(r.Text) {
		existing = goal
	}
	if existing != nil {
		return d.skip(existing)
	}
	d.noticeRestatement(r)
	return d.add(r)
}

// noticeRestatement warns of a copy that could drift from the brief's own words.
func (d *draft) noticeRestatement(r record.Record) {
	if len(d.state.Revisions()) == 0 || r.Source != nil {
		return
	}
	brief := d.state.Brief()
	lines := []string{brief.Goal}
	for _, list := range brief.Lists() {
		lines = append(lines, *list.Entries...)
	}
	if loose := text.Loose(r.Text); slices.ContainsFunc(lines, func(line string) bool { return text.Loose(line) == loose }) {
		d.notice("record what is new; git session brief shows the brief", "%q only restates the brief", text.Shorten(r.Text, 80))
	}
}

// parseCost reads an amount with a unit before or after it.
func parseCost(typed string) (*record.Cost, error) {
	normal := text.Normal(typed)
	isNumber := func(r rune) bool { return r >= '0' && r <= '9' || r == '.' || r == ',' }
	start, end := strings.IndexFunc(normal, isNumber), strings.LastIndexFunc(normal, isNumber)+1
	bad := fault.Usage("bad-cost", "cannot read the cost %q", text.Shorten(typed, 40)).Hint("write a number and a unit, such as: --cost '0.42 USD' or --cost '1200 tokens'")
	if start < 0 || end-start > 24 {
		return nil, bad
	}
	before, after := strings.TrimSpace(normal[:start]), strings.TrimSpace(normal[end:])
	whole, fraction, _ := strings.Cut(normal[start:end], ".")
	groups := strings.Split(whole, ",")
	digits := strings.Join(groups, "")
	// "1,5" may mean one and a half, so a comma may only part thousands.
	oddComma := slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
	if oddComma || digits+fraction == "" || strings.ContainsFunc(digits+fraction, func(r rune) bool { return !unicode.IsDigit(r) }) ||
		before != "" && after != "" || strings.HasSuffix(before, "-") {
		return nil, bad
	}
	unit := strings.ToLower(before + after)
	if slices.Contains([]string{"usd", "eur", "gbp", "jpy", "cny", "krw"}, unit) {
		unit = strings.ToUpper(unit)
	}
	return &record.Cost{Amount: strings.TrimSuffix(cmp.Or(digits, "0")+"."+fraction, "."), Unit: unit}, nil
}

// TriedRequest records a dead end.
type TriedRequest struct {
	Text Text `arg:"" json:"text" help:"What was tried, and why it failed."`
}

func (r *TriedRequest) apply(_ context.Context, d *draft) error {
	return d.addText(record.Record{Kind: record.KindTried, Text: string(r.Text)})
}

func (r *TriedRequest) needs() func(record.Kind, string) bool { return neededToAdd(r.Text) }

// RememberRequest records a lesson for all tasks.
type RememberRequest struct {
	Text Text `arg:"" json:"text" help:"The lesson."`
}

func (r *RememberRequest) apply(ctx context.Context, d *draft) error {
	memory, err := d.memory(ctx)
	if err != nil {
		return err
	}
	if known := memory.Find(record.KindRemember, string(r.Text)); known != nil {
		return d.skip(known)
	}
	return d.add(record.Record{Kind: record.KindRemember, Text: string(r.Text)})
}

// memory folds the lessons of all tasks, with what the draft has added.
func (d *draft) memory(ctx context.Context) (*task.State, error) {
	if d.lessons == nil {
		records, err := d.journal.Read(ctx, journal.Memory)
		if err != nil {
			return nil, err
		}
		d.lessons = task.Fold("", append(records, slices.DeleteFunc(slices.Clone(d.added), func(r *record.Record) bool { return !isForMemory(r) })...))
	}
	return d.lessons, nil
}

func isForMemory(r *record.Record) bool {
	return r.Kind == record.KindRemember || r.Kind == record.KindDrop
}
