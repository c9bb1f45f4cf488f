package load

import (
	"cmp"
	"slices"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// A copier turns what a block reports into the records that a task lacks.
type copier struct {
	state  *task.State
	source *record.Source
	// said holds the words of all that the task has or had, and items its items by theirs.
	said  map[string]bool
	items map[string]*task.Item
}

func copiesOf(block *handoff.Block, path string, state *task.State) (copies []record.Record) {
	c := copier{
		state:  state,
		source: &record.Source{File: record.File{Path: path}, Handoff: block.ID},
		said:   make(map[string]bool),
		items:  make(map[string]*task.Item),
	}
	c.learn()
	fields := block.Fields()
	reports := []handoff.Report{{Kind: record.KindNote, Text: fields.Summary}, {Kind: record.KindNext, Text: fields.Next}}
	for _, report := range append(reports, block.Reports()...) {
		if copied, isNew := c.copy(report); isNew {
			copies = append(copies, copied)
		}
	}
	return copies
}

func (c copier) learn() {
	texts := c.state.Brief().Acceptance
	for _, r := range c.state.Records {
		texts = append(texts, r.Text)
	}
	for _, d := range c.state.Decisions {
		texts = append(texts, d.Statement())
	}
	for _, excluded := range c.state.Brief().OutOfScope {
		texts = append(texts, "Out of scope"+excluded)
	}
	for _, said := range slices.Concat(texts, c.state.Brief().Constraints, []string{c.state.CurrentGoal()}) {
		c.said[handoff.Words(said)] = true
	}
	for _, item := range c.state.Items {
		c.items[handoff.Words(item.First.Text)] = item
	}
}

func (c copier) copy(report handoff.Report) (copied record.Record, isNew bool) {
	words, remark, isItem := report.Split(func(words string) bool { return c.items[words] != nil })
	_, _, isSaid := report.Split(func(words string) bool { return c.said[words] })
	copied = record.Record{Kind: report.Kind, Text: report.Text}
	switch {
	case isItem && (report.Kind == record.KindDone || report.Kind == record.KindBlock || report.Kind == record.KindBlocker):
		copied = c.items[words].NextRecord()
		copied.Kind = report.Kind
		if report.Kind != record.KindDone {
			copied.Kind = record.KindBlock
			copied.Reason = cmp.Or(report.Reason, remark)
		}
		isSaid = c.items[words].Recorded() != task.Todo && report.Kind != record.KindDone || c.items[words].Recorded() == task.Done
	case report.Kind == record.KindNext: // it may well repeat an item
		words = "next " + handoff.Words(report.Text)
		isSaid = c.said[words] || c.state.Find(record.KindNext, report.Text) != nil
		c.said[words] = true
	case report.Kind.IsItem():
		copied.Key = record.ItemKey(c.state.Name, report.Text)
		copied.Reason = report.Reason
		isSaid = isItem || report.Kind == record.KindTodo && slices.ContainsFunc(c.state.Brief().Acceptance, func(criterion string) bool {
			return handoff.Words(criterion) == handoff.Words(report.Text)
		})
	case report.Kind == record.KindDecide:
		copied.Evidence = []record.Evidence{{Kind: record.ByFile, Ref: c.source.Path}}
	case report.Kind == record.KindAsk && report.IsBlocking():
		copied.Question = &record.Question{Blocking: true}
	}
	copied.Source = c.source
	return copied, !isSaid && report.Text != ""
}
