package packet

import (
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// applyCommitted puts a handoff that the notes lack in place of an older one. All that it
// says is only a report, and its verify line a claim.
func (p *Packet) applyCommitted(h *CommittedHandoff, now time.Time) {
	entry := func(kind record.Kind, line string) Entry {
		return Entry{Kind: string(kind), Text: line, At: now.UTC().Truncate(time.Second), Detail: "from " + h.From}
	}
	p.Progress.Summary = h.Summary
	p.Progress.Next = []Entry{}
	p.Handoff = Handoff{}
	if h.Next != "" {
		p.Progress.Next = []Entry{entry(record.KindNext, h.Next)}
	}
	if h.Verify != "" {
		p.Verify.Claims = append(p.Verify.Claims, entry(record.KindClaim, h.Verify))
	}
	if p.Status == task.StatusNew {
		p.Status = task.StatusInProgress
	}
	for _, r := range h.Copies {
		if r.Question != nil && r.Question.Blocking && !p.Status.IsClosed() {
			p.Status = task.StatusBlocked
		}
		switch list := p.Progress.listOf(r.Kind); {
		case r.Text == h.Summary || r.Kind == record.KindNext && r.Text == h.Next:
		case r.Kind == record.KindGoal:
			p.Progress.CurrentGoal = r.Text
		case r.Kind == record.KindTodo:
			item := Item{Text: r.Text, State: task.Todo, Open: true, Flag: "from " + h.From}
			p.Checklist.Items = append(p.Checklist.Items, item)
			p.Checklist.Counts.add(item)
			p.Checklist.Tally.add(item)
		case r.Reason != "":
			*list = append(*list, entry(r.Kind, r.Text+" ("+r.Reason+")"))
		default:
			*list = append(*list, entry(r.Kind, r.Text))
		}
	}
}

func (p *Progress) listOf(kind record.Kind) *[]Entry {
	switch kind {
	case record.KindDone:
		return &p.Completed
	case record.KindDecide:
		return &p.Decided
	case record.KindAsk:
		return &p.OpenQuestions
	case record.KindBlock, record.KindBlocker:
		return &p.Blockers
	case record.KindTried:
		return &p.Tried
	case record.KindCaution:
		return &p.Cautions
	case record.KindStep:
		return &p.ResumeSteps
	case record.KindNext:
		return &p.Next
	}
	return &p.Notes
}
