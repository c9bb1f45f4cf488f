package packet

import (
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// shownDecisions is how many earlier decisions the text of a long task still lists, besides
// those that a person ruled or that are in doubt.
const shownDecisions = 10

// ProgressOf returns the progress note as far as the records alone give it.
func ProgressOf(j *task.Judge) Progress {
	f := &Facts{Judge: j, Exists: func(string) bool { return true }}
	return f.progress(ChecklistOf(j))
}

// tidyImported moves the paths of a list of changed files to their field, and hides what then
// says nothing, such as a heading whose text was all placed. The records keep every word.
func (p *Progress) tidyImported(s *task.State) {
	var changed []string
	for _, r := range slices.Concat(s.List(record.KindNote), s.List(record.KindCompleted)) {
		if r.Source != nil && r.Source.Changed != "" {
			changed = append(changed, r.Source.Changed)
		}
	}
	for i, r := range s.List(record.KindNote) {
		if r.Source == nil {
			continue
		}
		p.Notes[i].Text = text.WithoutEmptyHeadings(r.Text, func(name string) bool { return !text.IsStatement(name) })
		if strings.Trim(r.Text, "`*") == r.Source.Changed {
			p.Notes[i].Text = ""
		}
	}
	p.Notes = slices.DeleteFunc(p.Notes, func(e Entry) bool { return e.Text == "" })
	p.ChangedFiles = orEmpty(record.Distinct(p.ChangedFiles, changed))
}

func (f *Facts) progress(checklist Checklist) Progress {
	s := f.State
	p := Progress{
		CurrentGoal:   s.CurrentGoal(),
		Completed:     f.foldable(s.List(record.KindCompleted)),
		Recheck:       []Entry{},
		Decided:       f.decisions(f.Judge),
		OpenQuestions: mapped(s.Questions, func(q *task.Question) Entry { return questionEntry(q, f.Now) }),
		Blockers:      f.entries(s.List(record.KindBlocker)),
		Tried:         f.lessons(s.List(record.KindTried)),
		Cautions:      f.lessons(s.List(record.KindCaution)),
		Notes:         f.foldable(s.List(record.KindNote)),
		ChangedFiles:  orEmpty(ChangedFiles(f.Uncommitted, slices.Concat(f.Drift.Commits, f.OwnCommits), s.Handoffs.Latest())),
		ResumeSteps:   mapped(s.ResumeSteps(), func(line task.Line) Entry { return f.lineEntry(record.KindStep, line) }),
		Next:          mapped(f.RecordedNext(), f.nextEntry),
		Unfinished:    f.entries(f.Unfinished),
		Costs:         s.Costs(),
	}
	p.tidyImported(s)
	if h := s.Handoffs.Latest(); h != nil {
		p.Summary = h.Text
	}
	for i, r := range f.Unfinished {
		p.Unfinished[i].State = r.Step.State
	}
	for i, item := range checklist.Items {
		e := briefly(s.Items[i].Current(), f.Now)
		e.Flag = item.Flag
		e.Earlier = item.Earlier
		e.Criterion = item.Criterion
		switch {
		case item.State == task.Done:
			p.Completed = append(p.Completed, e)
		case item.State == task.Blocked:
			p.Blockers = append(p.Blockers, e)
		case item.Change == task.Edited && !item.Open:
			p.Recheck = append(p.Recheck, e)
		}
	}
	slices.SortStableFunc(p.Completed, func(a, b Entry) int { return a.At.Compare(b.At) })
	f.markNew(p.Decided)
	for i, d := range s.Decisions[:max(0, len(s.Decisions)-shownDecisions)] {
		p.Decided[i].Earlier = s.IsEarlier(d.Record) && !d.IsRuling() && !p.Decided[i].New && (p.Decided[i].Flag == "" || s.WasNoted(d.Record))
	}
	p.Earlier = Earlier{Finished: countEarlier(p.Completed, p.Recheck), Notes: countEarlier(p.Notes), Decided: countEarlier(p.Decided)}
	return p
}

func countEarlier(lists ...[]Entry) (count int) {
	for _, e := range slices.Concat(lists...) {
		if e.Earlier && !e.Criterion {
			count++
		}
	}
	return count
}

func (f *Facts) entries(records []*record.Record) []Entry {
	return mapped(records, func(r *record.Record) Entry { return briefly(r, f.Now) })
}

func (f *Facts) foldable(records []*record.Record) []Entry {
	entries := f.entries(records)
	for i, r := range records {
		entries[i].Earlier = f.State.IsEarlier(r)
	}
	return entries
}

// lessons flags the texts that name a path which has gone.
func (f *Facts) lessons(records []*record.Record) []Entry {
	entries := f.entries(records)
	for i, r := range records {
		entries[i].Flag = f.followPaths(r, r.Text)
	}
	return entries
}

// followPaths says what became of the paths of a text, and keeps that for the review. Of a
// handoff's paths, only those count that the text names.
func (f *Facts) followPaths(r *record.Record, words string) string {
	fates := f.Fates(r, words, f.Exists)
	f.fates = append(f.fates, fates...)
	if r.Handoff != nil {
		fates = slices.DeleteFunc(fates, func(fate task.Fate) bool {
			return !strings.Contains(words, path.Base(fate.Path)) && !slices.Contains(r.Handoff.Files, fate.Path)
		})
	}
	return text.List(mapped(fates, fateWords))
}

func (f *Facts) lineEntry(kind record.Kind, line task.Line) Entry {
	e := briefly(line.Record, f.Now)
	e.Kind = string(kind)
	e.Text = line.Text
	e.Key = ""
	return e
}

func (f *Facts) nextEntry(line task.Line) Entry {
	e := f.lineEntry(record.KindNext, line)
	e.Flag = f.followPaths(line.Record, line.Text)
	if later := f.State.FinishedAfter(line); len(later) > 0 {
		e.Flag = strings.TrimPrefix(e.Flag+"; said before "+quoted(later)+" "+text.Agree(len(later), "was", "were")+" finished", "; ")
	}
	return e
}

func (f *Facts) decisions(j *task.Judge) []Entry {
	return mapped(j.State.Decisions, func(d task.Decision) Entry {
		e := briefly(d.Record, f.Now)
		e.Text = d.Statement()
		e.Ruling = d.IsRuling()
		e.Flag = doubtWords(j.Doubts(d))
		return e
	})
}

func doubtWords(doubts []task.Doubt) string {
	return strings.Join(mapped(doubts, func(d task.Doubt) string {
		switch {
		case d.Kind == record.ByVerify:
			return "the check that it cited now fails"
		case d.Kind == record.ByCommit:
			return "commit " + record.Short(d.Ref) + " is in no branch"
		case d.Now == "":
			return "evidence is gone: " + d.Ref
		}
		return "evidence changed since: " + d.Now
	}), "; ")
}

// inherited gathers what binds a task from those below it, nearest first.
func (f *Facts) inherited() []Entry {
	inherited := []Entry{}
	for depth, a := range f.Ancestors {
		var entries []Entry
		if depth == 0 {
			entries = f.whereItStands(a)
		}
		entries = slices.Concat(entries,
			BriefOf(a.State.AsRecorded(), f.Now).Constraints,
			f.decisions(f.Of(a.State)),
			f.lessons(a.State.List(record.KindCaution)),
			f.lessons(a.State.List(record.KindTried)))
		for _, e := range entries {
			e.Task = a.State.Name
			inherited = append(inherited, e)
		}
	}
	return inherited
}

func (f *Facts) whereItStands(parent Ancestor) (entries []Entry) {
	if h := parent.State.Handoffs.Latest(); h != nil {
		e := briefly(h, f.Now)
		if len(h.Handoff.Next) > 0 {
			e.Detail = "its Next: " + h.Handoff.Next[0]
		}
		entries = append(entries, e)
	}
	for _, v := range parent.Verdicts.Gate().Deciding {
		if v.Run != nil {
			e := briefly(v.Run, f.Now)
			e.Text = v.Command + ": " + describe(v, nil, "on the tip of its branch", f.Now)
			e.State = string(v.State)
			entries = append(entries, e)
		}
	}
	return entries
}
