package packet

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

const (
	maxMemory = 200
	// longText is the size to which a text is cut before any other is dropped.
	longText = 600
)

// A Form turns a packet into what the reader gets.
type Form struct {
	Render func(*Packet) (string, error)
	// Overhead is about what an entry takes besides its text. It only guides how
	// much is dropped between two renderings.
	Overhead int
	// IsBuiltInText says that what the built-in template hides need not be fitted.
	IsBuiltInText bool
}

// Fit cuts p down until it renders within budget bytes, and returns that
// rendering. The oldest and least needed entries go first, and p.Omitted counts
// them. An acceptance criterion is shown whole or not at all. If even the bare
// packet is too large, that is what is returned.
func Fit(p *Packet, budget int, form Form) (string, error) {
	if form.IsBuiltInText {
		p.hideWhatTextLacks()
	}
	lists := p.cuttable()
	fitter := fitter{p, budget, form}
	fitter.cutToBound(lists)
	out, err := form.Render(p)
	if err == nil && len(out) > budget && p.shortenLongTexts() {
		out, err = form.Render(p)
	}
	for err == nil && len(out) > budget && fitter.drop(lists, len(out)-budget, form.Overhead) {
		out, err = form.Render(p)
	}
	for limit := maxHeadline / 2; err == nil && len(out) > budget && limit > 20; limit = limit * 2 / 3 {
		p.Headline.shorten(limit)
		p.Brief.Goal = p.Headline.Goal
		p.Progress.CurrentGoal = p.Headline.Goal
		p.Progress.Summary = text.Shorten(p.Progress.Summary, limit)
		out, err = form.Render(p)
	}
	return out, err
}

func (p *Packet) hideWhatTextLacks() {
	p.Checklist.Items = slices.DeleteFunc(p.Checklist.Items, func(i Item) bool { return i.State == task.Done })
	p.Git.Uncommitted = nil
	p.Git.RecentCommits = nil
	p.Progress.ResumeSteps = slices.DeleteFunc(p.Progress.ResumeSteps, func(e Entry) bool { return e.Kind == KindDefaultStep })
	p.Progress.Blockers = slices.DeleteFunc(p.Progress.Blockers, func(e Entry) bool { return e.Key != "" })
	for i := range p.Memory {
		line, _, more := strings.Cut(p.Memory[i].Text, "\n")
		if more {
			line += " …"
		}
		p.Memory[i].Text = text.Shorten(line, 160)
	}
}

// A list is one that the budget may cut.
type list struct {
	name string
	// spared is how many entries stay until every list is down to its own.
	spared int
	length func() int
	// size gives the text size of the entry that is nth in line to go.
	size func(nth int) int
	drop func(count int)
}

// newestStay makes a list that loses its first entries, which are the oldest.
func newestStay[T any](name string, spared int, entries *[]T, size func(*T) int) list {
	return list{name, spared,
		func() int { return len(*entries) },
		func(nth int) int { return size(&(*entries)[nth]) },
		func(count int) { *entries = (*entries)[count:] }}
}

// firstStay makes a list that loses its last entries.
func firstStay[T any](name string, spared int, entries *[]T, size func(*T) int) list {
	return list{name, spared,
		func() int { return len(*entries) },
		func(nth int) int { return size(&(*entries)[len(*entries)-1-nth]) },
		func(count int) { *entries = (*entries)[:len(*entries)-count] }}
}

// cuttable returns the lists, the least needed first.
func (p *Packet) cuttable() []list {
	entry := func(e *Entry) int { return min(len(e.Text), longText) + len(e.Detail) }
	whole := func(e *Entry) int { return len(e.Text) }
	path := func(s *string) int { return len(*s) }
	// Of the checklist, open feedback stays longest, and finished items go first.
	rank := func(i Item) int {
		return slices.Index([]bool{isOpenFeedback(i), i.ID == p.Checklist.FirstID, i.State != task.Done && i.State != task.Skipped, true}, true)
	}
	slices.SortStableFunc(p.Checklist.Items, func(a, b Item) int { return rank(a) - rank(b) })
	progress := &p.Progress
	brief := &p.Brief
	return []list{
		firstStay("recent_commits", 0, &p.Git.RecentCommits, func(c *task.Commit) int { return len(c.Subject) }),
		firstStay("changed_files", 8, &progress.ChangedFiles, path),
		firstStay("uncommitted", 8, &p.Git.Uncommitted, path),
		newestStay("notes", 5, &progress.Notes, entry),
		newestStay("completed", 5, &progress.Completed, entry),
		newestStay("claims", 2, &p.Verify.Claims, entry),
		newestStay("memory", 10, &p.Memory, entry),
		firstStay("inherited", 8, &p.Inherited, entry),
		firstStay("source", 1, &brief.Source, entry),
		firstStay("inputs", 3, &brief.Inputs, entry),
		firstStay("deliverables", 5, &brief.Deliverables, entry),
		firstStay("scope", 5, &brief.Scope, entry),
		newestStay("tried", 5, &progress.Tried, entry),
		newestStay("decided", 8, &progress.Decided, entry),
		newestStay("cautions", 8, &progress.Cautions, entry),
		firstStay("verification", 3, &brief.Verification, entry),
		firstStay("brief_open_questions", 3, &brief.OpenQuestions, entry),
		firstStay("out_of_scope", 5, &brief.OutOfScope, entry),
		firstStay("items", 10, &p.Checklist.Items, func(i *Item) int { return min(len(i.Text), longText) + len(i.Why) }),
		newestStay("open_questions", 5, &progress.OpenQuestions, entry),
		newestStay("unfinished_steps", 3, &progress.Unfinished, entry),
		newestStay("blockers", 5, &progress.Blockers, entry),
		firstStay("resume_steps", 5, &progress.ResumeSteps, entry),
		firstStay("files", 8, &p.Files, func(f *File) int { return len(f.Path) + len(f.Why) }),
		firstStay("checks", 5, &p.Verify.Checks, func(c *Check) int { return len(c.Text) + len(c.Command) }),
		firstStay("next", 3, &progress.Next, entry),
		firstStay("constraints", 20, &brief.Constraints, entry),
		firstStay("acceptance", 40, &brief.Acceptance, whole),
		firstStay("attention", 10, &p.Attention, func(a *Attention) int { return len(a.Text) + len(a.Fix) }),
	}
}

type fitter struct {
	packet *Packet
	budget int
	form   Form
}

func (f fitter) omit(l list, count int) {
	if count > 0 {
		l.drop(count)
		f.packet.Omitted[l.name] += count
	}
}

// cutToBound drops what cannot fit even at the least that an entry takes, so that
// rendering costs the same for a task of any size.
func (f fitter) cutToBound(lists []list) {
	excess := -f.budget
	for _, l := range lists {
		if l.name == "memory" {
			f.omit(l, l.length()-maxMemory)
		}
		for nth := range l.length() {
			excess += l.size(nth) + f.form.Overhead/3
		}
	}
	f.drop(lists, excess, f.form.Overhead/3)
}

// drop leaves out about excess bytes, and reports whether it found anything.
func (f fitter) drop(lists []list, excess, overhead int) (dropped bool) {
	for _, sparing := range []bool{true, false} {
		for _, l := range lists {
			count := 0
			most := l.length()
			if sparing {
				most -= l.spared
			}
			for ; count < most && excess > 0; count++ {
				excess -= l.size(count) + overhead
			}
			f.omit(l, count)
			dropped = dropped || count > 0
		}
	}
	return dropped
}

// shortenLongTexts reports whether there were any.
func (p *Packet) shortenLongTexts() (shortened bool) {
	shorten := func(s *string) {
		if len(*s) > longText {
			*s = text.Shorten(*s, longText)
			shortened = true
			p.Omitted["ends_of_long_texts"]++
		}
	}
	progress := &p.Progress
	lists := append(p.Brief.lists(), &progress.Completed, &progress.Decided, &progress.OpenQuestions, &progress.Blockers, &progress.Tried,
		&progress.Cautions, &progress.Notes, &progress.ResumeSteps, &progress.Next, &p.Verify.Claims, &p.Memory, &p.Inherited)
	for _, entries := range lists {
		for i := 0; i < len(*entries) && entries != &p.Brief.Acceptance; i++ {
			shorten(&(*entries)[i].Text)
			shorten(&(*entries)[i].Detail)
		}
	}
	for i := range p.Checklist.Items {
		shorten(&p.Checklist.Items[i].Text)
		shorten(&p.Checklist.Items[i].Why)
	}
	for _, s := range []*string{&p.Brief.Goal, &progress.CurrentGoal, &progress.Summary, &p.Checklist.First} {
		shorten(s)
	}
	return shortened
}

// Inline adds the files' contents to a packet that fits, in order, for as long
// as it still does, and returns the last rendering that fitted.
func Inline(p *Packet, budget int, form Form, read func(path string) string) (string, error) {
	const leastWorthShowing = 200
	out, err := form.Render(p)
	for i := 0; i < len(p.Files) && err == nil; i++ {
		file := &p.Files[i]
		content := read(p.Files[i].Path)
		// Each file may take an equal share of what is left.
		limit := (budget - len(out)) / (len(p.Files) - i)
		for ; content != "" && err == nil; limit = limit * 9 / 10 {
			if limit < min(len(content), leastWorthShowing) {
				file.Content = ""
				break
			}
			file.Content = text.Shorten(content, limit)
			var longer string
			longer, err = form.Render(p)
			if len(longer) <= budget {
				out = longer
				break
			}
		}
	}
	return out, err
}
