package packet

import (
	"slices"
	"sort"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// shownDecisions is how many of the latest decisions the text always lists.
const shownDecisions = 5

// progress words the progress note, but for what only a worktree tells.
func (p *Packet) progress(audience Audience) Progress {
	v := p.view
	s := v.State
	note := Progress{
		CurrentGoal:   s.CurrentGoal(),
		Summary:       s.Summary(),
		Recheck:       []entry.Entry{},
		Decided:       p.decisions(v.Decisions),
		OpenQuestions: list.Map(s.Questions, func(q *task.Question) entry.Entry { return entry.OfQuestion(q, v.Now) }),
		Blockers:      entry.List(s.List(record.KindBlocker), v.Now),
		Tried:         p.lessons(v.Tried),
		Cautions:      p.lessons(list.Where(v.Cautions, func(l task.Lesson) bool { return !l.Rule })),
		ResumeSteps:   list.Map(s.ResumeSteps(), func(line task.Line) entry.Entry { return p.lineEntry(record.KindStep, line) }),
		Next:          list.Map(v.Said, p.nextEntry),
		Unfinished:    []entry.Entry{},
		Costs:         s.Costs(),
	}
	note.Notes, note.Earlier.Notes = p.reports("notes", list.Where(s.List(record.KindNote), hasWords), audience)
	note.Completed, note.Earlier.Finished = p.reports("completed", s.List(record.KindCompleted), audience)
	p.addItems(&note, audience)
	return note
}

// reports words notes or the like, and counts the earlier ones. For the text it leaves those out,
// and all that could not fit even if each were a word long.
func (p *Packet) reports(name string, records []*record.Record, audience Audience) (shown []entry.Entry, earlier int) {
	const leastSize = 8
	s := p.view.State
	earlier = sort.Search(len(records), func(i int) bool { return !s.IsEarlier(records[i]) })
	if audience.TextBudget > 0 && earlier == 1 { // the count would take as much room
		earlier = 0
	}
	firstRecent := earlier
	if audience.TextBudget > 0 {
		firstRecent = 0
		recent := records[earlier:]
		records = list.Last(recent, audience.TextBudget/leastSize)
		p.omit(name, len(recent)-len(records))
	}
	shown = entry.List(records, p.view.Now)
	for i, r := range records {
		shown[i].Text = shownText(r)
		shown[i].Earlier = i < firstRecent
	}
	return shown, earlier
}

func (p *Packet) omit(name string, count int) {
	if count > 0 {
		p.Omitted[name] += count
	}
}

// shownText hides what says nothing once an imported file's fields are taken out of it, such as a
// heading whose text was all placed, or a changed file's bare path. The record keeps every word.
func shownText(r *record.Record) string {
	switch {
	case r.Source == nil || r.Kind != record.KindNote:
		return r.Text
	case strings.Trim(r.Text, "`*") == r.Source.Changed:
		return ""
	}
	return text.WithoutEmptyHeadings(r.Text, func(name string) bool { return !text.IsStatement(name) })
}

func hasWords(r *record.Record) bool { return shownText(r) != "" }

// addItems adds those that are finished or blocked.
func (p *Packet) addItems(note *Progress, audience Audience) {
	v := p.view
	isCounted := func(item *task.Standing) bool { return item.CountsAsDone() && isEarlier(v, item) && !item.IsCriterion }
	showsAll := audience.TextBudget > 0 && len(list.Where(v.Items, isCounted)) == 1
	for _, item := range v.Items {
		var to *[]entry.Entry
		switch {
		case item.State == task.Done:
			to = &note.Completed
		case item.CountsAsDone():
			to = &note.Recheck
		case item.State == task.Blocked:
			to = &note.Blockers
		default:
			continue
		}
		earlier := isEarlier(v, item) && !showsAll
		if earlier && !item.IsCriterion {
			note.Earlier.Finished++
		}
		isHidden := earlier || item.IsCriterion
		if audience.TextBudget > 0 && isHidden && item.State != task.Blocked {
			continue
		}
		e := entry.Of(item.Current(), v.Now)
		e.Flag = flagOf(item)
		if item.IsIntact && item.CountsAsDone() && audience.TextBudget > 0 {
			e.Flag = ""
		}
		e.Earlier = earlier
		e.Criterion = item.IsCriterion
		*to = append(*to, e)
	}
	slices.SortStableFunc(note.Completed, func(a, b entry.Entry) int { return a.At.Compare(b.At) })
}

func (p *Packet) lessons(lessons []task.Lesson) []entry.Entry {
	return list.Map(lessons, func(l task.Lesson) entry.Entry { return entry.OfLesson(l, p.view.Now) })
}

// decisions marks those that are new to the reader.
func (p *Packet) decisions(decisions []task.Lesson) []entry.Entry {
	isNew := p.view.NewToReader()
	entries := p.lessons(decisions)
	for i, d := range decisions {
		entries[i].New = isNew(d.Record)
	}
	return entries
}

// markEarlierDecisions makes a count of the older ones, but for those that a person made, that are
// new or in doubt, or that are about the files to open.
func (p *Packet) markEarlierDecisions() {
	v := p.view
	isInPlay := func(f record.File) bool {
		return slices.ContainsFunc(p.Files, func(open review.File) bool { return open.Path == f.Path && !open.Guide })
	}
	var older []int
	for i, d := range v.Decisions[:max(0, len(v.Decisions)-shownDecisions)] {
		isAtRest := len(d.Doubts) == 0 || v.State.WasNoted(d.Record)
		isWanted := d.IsRuling || p.Progress.Decided[i].New || slices.ContainsFunc(d.Files, isInPlay)
		if v.State.IsEarlier(d.Record) && isAtRest && !isWanted {
			older = append(older, i)
		}
	}
	if len(older) == 1 { // the count would take as much room
		return
	}
	for _, i := range older {
		p.Progress.Decided[i].Earlier = true
	}
	p.Progress.Earlier.Decided = len(older)
}

func (p *Packet) lineEntry(kind record.Kind, line task.Line) entry.Entry {
	e := entry.Of(line.Record, p.view.Now)
	e.Kind = string(kind)
	e.Text = line.Text
	e.Key = ""
	return e
}

func (p *Packet) nextEntry(next task.Next) entry.Entry {
	e := p.lineEntry(record.KindNext, task.Line{Record: next.Record, Text: next.Text})
	e.Flag = next.Flag()
	return e
}

// inherited gathers what binds a task from those below it, nearest first.
func (p *Packet) inherited(ancestors []review.Ancestor) []entry.Entry {
	inherited := []entry.Entry{}
	for depth, a := range ancestors {
		var entries []entry.Entry
		if depth == 0 {
			entries = whereItStands(a, p.view.Now)
		}
		for _, e := range slices.Concat(entries, briefOf(a.State, p.view.Now).Constraints, p.lessons(a.Lessons)) {
			e.Task = a.State.Name
			inherited = append(inherited, e)
		}
	}
	return inherited
}

func whereItStands(parent review.Ancestor, now time.Time) (entries []entry.Entry) {
	if h := parent.State.Handoffs.Latest(); h != nil {
		e := entry.Of(h, now)
		if len(h.Handoff.Next) > 0 {
			e.Detail = "its Next: " + h.Handoff.Next[0]
		}
		entries = append(entries, e)
	}
	for _, v := range parent.Verdicts.Gate().Deciding {
		if v.Run != nil {
			e := entry.Of(v.Run, now)
			e.Text = v.Command + ": " + describe(v, "on the tip of its branch", now)
			e.State = string(v.State)
			entries = append(entries, e)
		}
	}
	return entries
}
