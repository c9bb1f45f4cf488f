package packet

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Build assembles the whole packet.
func Build(f *Facts) *Packet {
	s := f.State
	p := &Packet{
		Format:    Format,
		Task:      s.Name,
		Parent:    s.Parent,
		Branch:    f.Branch,
		Status:    s.Status(f.Code),
		Sync:      f.Sync,
		Git:       Git{Head: f.Head, Base: f.Base.Name, Uncommitted: orEmpty(f.Uncommitted), RecentCommits: orEmpty(f.Recent)},
		Brief:     BriefOf(s, f.Code, f.Now),
		Checklist: ChecklistOf(s, f.Code, f.Causes),
		Verify:    Verify{State: f.Verdicts.Gate().State, Claims: f.list(record.KindClaim), Checks: Checks(f.Verdicts, f.ChangedSince, f.Now)},
		Memory:    f.entries(f.Memory),
		Inherited: f.inherited(),
		Progress:  f.progress(),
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
	p.Files = f.filesToOpen(p)
	if len(p.Progress.ResumeSteps) == 0 {
		p.Progress.ResumeSteps = defaultSteps(p.Files, f.Now)
	}
	p.Attention = f.attention(p)
	p.Headline = f.headline(p)
	return p
}

func (f *Facts) entries(records []*record.Record) []Entry {
	return mapped(records, func(r *record.Record) Entry { return briefly(r, f.Now) })
}

func (f *Facts) list(kind record.Kind) []Entry { return f.entries(f.State.List(kind)) }

// BriefOf returns a task's brief. A criterion's id is that of the item that marks it.
func BriefOf(s *task.State, code task.Code, now time.Time) Brief {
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
			if lists[i] == &b.Acceptance {
				e.State = string(task.Todo)
				if item := s.Item(e.ID); item != nil {
					e.State = string(item.State(code))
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

// ChecklistOf judges a task's items against the code.
func ChecklistOf(s *task.State, code task.Code, causes map[string]string) Checklist {
	var c Checklist
	counts := map[task.ItemState]*int{
		task.Todo: &c.Counts.Todo, task.Done: &c.Counts.Done, task.Stale: &c.Counts.Stale,
		task.Blocked: &c.Counts.Blocked, task.Skipped: &c.Counts.Skipped,
	}
	c.Items = mapped(s.Items, func(i *task.Item) Item {
		current := i.Current()
		item := Item{
			ID:       i.Key,
			Text:     i.First.Text,
			State:    i.State(code),
			Why:      cmp.Or(causes[i.Key], current.Reason),
			Files:    i.Paths,
			Feedback: i.Feedback,
			Manual:   i.IsManual(),
		}
		if item.State == task.Stale {
			item.Files = record.Distinct(record.Paths(task.Changed(current.Files, code)), i.Paths)
		}
		if current.Item != nil {
			item.Mark = current.Item.Mark
		}
		*counts[item.State]++
		return item
	})
	c.Counts.Total = len(c.Items)
	if first := s.FirstOpen(code); first != nil {
		c.First = first.First.Text
		c.FirstID = first.Key
	}
	return c
}

func (f *Facts) progress() Progress {
	s := f.State
	p := Progress{
		CurrentGoal:   s.CurrentGoal(),
		Completed:     f.list(record.KindCompleted),
		Decided:       mapped(s.Decisions, func(d task.Decision) Entry { return decisionEntry(d, f.Code, f.Now) }),
		OpenQuestions: mapped(s.Questions, func(q *task.Question) Entry { return questionEntry(q, f.Now) }),
		Blockers:      f.list(record.KindBlocker),
		Tried:         f.list(record.KindTried),
		Cautions:      f.list(record.KindCaution),
		Notes:         f.list(record.KindNote),
		ChangedFiles:  orEmpty(ChangedFiles(f.Uncommitted, f.Drift.Commits, s.Handoffs.Latest())),
		ResumeSteps:   mapped(s.ResumeSteps(), lineEntry(record.KindStep, f.Now)),
		Next:          mapped(s.Next(f.Code), lineEntry(record.KindNext, f.Now)),
		Unfinished:    f.entries(f.Unfinished),
		Costs:         s.Costs(),
	}
	if h := s.Handoffs.Latest(); h != nil {
		p.Summary = h.Text
	}
	for i, r := range f.Unfinished {
		p.Unfinished[i].State = r.Step.State
	}
	for _, item := range s.Items {
		switch item.State(f.Code) {
		case task.Done:
			p.Completed = append(p.Completed, briefly(item.Current(), f.Now))
		case task.Blocked:
			p.Blockers = append(p.Blockers, briefly(item.Current(), f.Now))
		}
	}
	slices.SortStableFunc(p.Completed, func(a, b Entry) int { return a.At.Compare(b.At) })
	return p
}

// inherited gathers what binds a task from those below it, nearest first.
func (f *Facts) inherited() []Entry {
	inherited := []Entry{}
	for depth, a := range f.Ancestors {
		var entries []Entry
		if h := a.State.Handoffs.Latest(); depth == 0 && h != nil {
			e := briefly(h, f.Now)
			if len(h.Handoff.Next) > 0 {
				e.Detail = "its Next: " + h.Handoff.Next[0]
			}
			entries = append(entries, e)
		}
		for _, v := range a.Verdicts.Gate().Deciding {
			if depth == 0 && v.Run != nil {
				e := briefly(v.Run, f.Now)
				e.Text = v.Command + ": " + describe(v, nil, "on the tip of its branch", f.Now)
				e.State = string(v.State)
				entries = append(entries, e)
			}
		}
		entries = slices.Concat(entries,
			BriefOf(a.State, nil, f.Now).Constraints,
			mapped(a.State.Decisions, func(d task.Decision) Entry { return decisionEntry(d, f.Code, f.Now) }),
			f.entries(a.State.List(record.KindCaution)), f.entries(a.State.List(record.KindTried)))
		for _, e := range entries {
			e.Task = a.State.Name
			inherited = append(inherited, e)
		}
	}
	return inherited
}

// applyCommitted puts a handoff that the notes lack in place of an older one. Its
// verify line is only a claim.
func (p *Packet) applyCommitted(r *CommittedHandoff, now time.Time) {
	entry := func(kind record.Kind, line string) Entry {
		return Entry{Kind: string(kind), Text: line, At: now.UTC().Truncate(time.Second), Detail: "from " + r.From}
	}
	p.Progress.Summary = r.Summary
	p.Progress.Next = []Entry{}
	p.Handoff = Handoff{}
	if r.Next != "" {
		p.Progress.Next = []Entry{entry(record.KindNext, r.Next)}
	}
	if r.Verify != "" {
		p.Verify.Claims = append(p.Verify.Claims, entry(record.KindClaim, r.Verify))
	}
	if p.Status == task.StatusNew {
		p.Status = task.StatusInProgress
	}
}

// ProgressOf returns the progress note as far as the records alone give it.
func ProgressOf(s *task.State, code task.Code) Progress {
	return (&Facts{State: s, Code: code}).progress()
}
