package packet

import (
	"path"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Build assembles the whole packet.
func Build(f *Facts) *Packet {
	s := f.State
	checklist := ChecklistOf(f.Judge)
	f.markTaken(checklist.Items)
	p := &Packet{
		Format: Format,
		Task:   s.Name,
		Parent: s.Parent,
		Branch: f.Branch,
		Status: f.Status(),
		Sync:   f.Sync,
		Git: Git{
			Head:          f.Head,
			Base:          f.Base.Name,
			Uncommitted:   orEmpty(f.Uncommitted),
			RecentCommits: orEmpty(f.Recent),
			OwnCommits:    orEmpty(f.OwnCommits),
			AddedTodos:    orEmpty(f.AddedTodos),
		},
		Trail:     f.trail(),
		Related:   []Entry{},
		Elsewhere: orEmpty(f.Elsewhere),
		Brief:     BriefOf(f.Judge, f.Now),
		Checklist: checklist,
		Verify:    Verify{State: f.Verdicts.Gate().State, Claims: f.entries(s.List(record.KindClaim)), Checks: Checks(f.Verdicts, f.ChangedSince, f.Now)},
		Memory:    f.lessons(f.Memory),
		Inherited: f.inherited(),
		Progress:  f.progress(checklist),
		Empty:     s.IsEmpty() && f.Committed == nil,
		Omitted:   map[string]int{},
	}
	if !f.FetchedAt.IsZero() {
		p.Sync.FetchedAt = f.FetchedAt.UTC().Format(time.RFC3339)
	}
	if h := s.Handoffs.Latest(); h != nil {
		p.Handoff = Handoff{
			ID:      h.ID,
			Session: h.Session,
			Author:  h.Who(),
			At:      h.At,
			Ago:     text.Ago(h.At, f.Now),
			Commit:  s.HandoffCommit(),
			Verify:  "not verified",
		}
		if s.End != nil {
			p.Handoff.Verify = s.End.End.VerifyText
		}
	}
	if f.Committed != nil {
		p.applyCommitted(f.Committed, f.Now)
	}
	p.Handoff.Decided, p.Handoff.Changed = f.coveredByHandoff(p)
	p.Files = f.filesToOpen(p)
	if len(p.Progress.ResumeSteps) == 0 {
		p.Progress.ResumeSteps = defaultSteps(p.Files, f.Now)
	}
	p.emptiness = f.emptiness()
	p.Attention = f.attention(p)
	p.Headline = f.headline(p)
	return p
}

func (f *Facts) coveredByHandoff(p *Packet) (decided []Entry, changed []string) {
	latest := f.State.Handoffs.Latest()
	decided = []Entry{}
	if p.Handoff.ID == "" {
		return decided, []string{}
	}
	var since int64
	for _, r := range f.State.Records {
		if r.Kind == record.KindEnd && r.Clock < latest.Clock {
			since = r.Clock
		}
	}
	for i, d := range f.State.Decisions {
		if d.Clock > since && d.Clock < latest.Clock {
			decided = append(decided, p.Progress.Decided[i])
		}
	}
	return decided, orEmpty(latest.Handoff.Changed)
}

// BriefOf returns a task's brief. A criterion's id is that of the item that marks it.
func BriefOf(j *task.Judge, now time.Time) Brief {
	s := j.State
	stored := s.Brief()
	b := Brief{Revision: stored.Revision, Goal: stored.Goal}
	lists := b.lists()
	for i, list := range stored.Lists() {
		*lists[i] = mapped(*list.Entries, func(line string) Entry {
			revision := s.Revisions().Latest()
			e := Entry{
				ID:     record.ItemKey(s.Name, line),
				Kind:   list.Name,
				Text:   line,
				Author: revision.Who(),
				At:     revision.At,
				Ago:    text.Ago(revision.At, now),
			}
			if revision.Source != nil && lists[i] == &b.Inputs {
				e.importedFrom = revision.Source.Path
			}
			if stored.Dir != "" && lists[i] == &b.Inputs {
				e.importedFrom = path.Join(stored.Dir, "brief")
			}
			if lists[i] == &b.Acceptance {
				e.State = string(task.Todo)
				if item := s.Item(e.ID); item != nil {
					e.markAs(j.Item(item))
				}
			}
			return e
		})
	}
	return b
}

// lists is in the order of record.Brief.Lists.
func (b *Brief) lists() []*[]Entry {
	return []*[]Entry{&b.Source, &b.Scope, &b.Inputs, &b.Deliverables, &b.Constraints, &b.Acceptance, &b.Verification, &b.OpenQuestions, &b.OutOfScope}
}

// markAs gives a criterion the standing of the item that marks it.
func (e *Entry) markAs(s task.Standing) {
	e.State = string(s.State)
	e.Met = s.State == task.Done || s.Change == task.Edited && !s.Open
	e.Flag = FlagOf(s)
	if s.State == task.Blocked || s.State == task.Skipped {
		e.Flag = e.State
	}
}
