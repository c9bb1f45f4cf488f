package packet

import (
	"slices"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
)

// A rank is the entries that are about as much needed as each other.
type rank struct {
	// whole says that an entry is shown whole or not at all.
	whole bool
	lists []section
	// others are texts that can only be shortened.
	others []*string
	// sparesOnly says that each list keeps its spared entries, until a later rank takes those.
	sparesOnly bool
	// shrink frees about so many bytes of what is no list, and returns how many it did.
	shrink func(excess int) int
}

func (r rank) leastSize(texts []*string) int {
	if r.whole {
		return sizeOf(texts)
	}
	return min(sizeOf(texts), longText)
}

func sizeOf(texts []*string) (size int) {
	for _, words := range texts {
		size += len(*words)
	}
	return size
}

// ranks returns what the budget may cut, the least needed first.
func (p *Packet) ranks() []rank {
	progress := &p.Progress
	brief := &p.Brief
	checklist := &p.Checklist
	// Of the checklist, open feedback stays longest, and then the first open item.
	order := func(i Item) int {
		return slices.Index([]bool{i.Feedback && i.Open, i.ID == checklist.FirstID, true}, true)
	}
	slices.SortStableFunc(checklist.Items, func(a, b Item) int { return order(a) - order(b) })

	isRule := func(e *entry.Entry) bool { return e.Kind == "constraints" || e.Kind == string(record.KindCaution) }
	isRuling := func(e *entry.Entry) bool { return e.Ruling }
	isAwaited := func(e *entry.Entry) bool { return e.Awaited }
	isLive := func(i *Item) bool { return i.Open || i.State == task.Blocked }
	isFix := func(a *Attention) bool { return a.Kind == review.Problem }
	// The user's messages come before the far end of these.
	sparable := []section{
		newList("uncommitted", &p.Git.Uncommitted, pathTexts).lastFirst(8),
		entries("claims", &p.Verify.Claims).oldestFirst(2),
		entries("memory", &p.Memory).oldestFirst(10),
		entries("inherited", &p.Inherited).except(isRule).except(isRuling).lastFirst(8),
		entries("related", &p.Related).lastFirst(3),
		entries("tried", &progress.Tried).oldestFirst(5),
		entries("decided", &progress.Decided).except(isRuling).oldestFirst(8),
		newList("items", &checklist.Items, itemTexts).only(isLive).lastFirst(10),
		newList("own_commits", &p.Git.OwnCommits, commitTexts).lastFirst(5),
		newList("added_todos", &p.Git.AddedTodos, todoTexts).lastFirst(5),
	}
	if p.Conversations.size() == 0 {
		sparable = nil
	}
	return []rank{
		{shrink: p.Conversations.dropPredecessor},
		{lists: []section{
			newList("recent_commits", &p.Git.RecentCommits, commitTexts).lastFirst(0),
			newList("changed_files", &progress.ChangedFiles, pathTexts).lastFirst(0),
			newList("handoff_changed", &p.Handoff.Changed, pathTexts).lastFirst(0),
			entries("handoff_decided", &p.Handoff.Decided).oldestFirst(0),
			newList("criteria", &checklist.Criteria, itemTexts).lastFirst(0), // the brief has them too
			newList("items", &checklist.Items, itemTexts).except(isLive).oldestFirst(0),
			newList("trail_earlier", &p.TrailEarlier, trailTexts).lastFirst(0),
			entries("notes", &progress.Notes).oldestFirst(3),
			entries("completed", &progress.Completed).oldestFirst(3),
			entries("recheck", &progress.Recheck).oldestFirst(3),
		}},
		{sparesOnly: true, lists: sparable},
		{shrink: p.Conversations.shrink},
		{others: []*string{&brief.Goal, &progress.CurrentGoal, &progress.Summary, &checklist.First}, lists: []section{
			newList("uncommitted", &p.Git.Uncommitted, pathTexts).lastFirst(8),
			entries("claims", &p.Verify.Claims).oldestFirst(2),
			entries("memory", &p.Memory).oldestFirst(10),
			entries("inherited", &p.Inherited).except(isRule).except(isRuling).lastFirst(8),
			entries("related", &p.Related).lastFirst(3),
			entries("source", &brief.Source).lastFirst(1),
			entries("inputs", &brief.Inputs).lastFirst(3),
			entries("deliverables", &brief.Deliverables).lastFirst(5),
			entries("scope", &brief.Scope).lastFirst(5),
			entries("tried", &progress.Tried).oldestFirst(5),
			entries("decided", &progress.Decided).except(isRuling).oldestFirst(8),
			entries("verification", &brief.Verification).lastFirst(3),
			entries("brief_open_questions", &brief.OpenQuestions).lastFirst(3),
			entries("out_of_scope", &brief.OutOfScope).lastFirst(5),
			newList("items", &checklist.Items, itemTexts).only(isLive).lastFirst(10),
			entries("open_questions", &progress.OpenQuestions).except(isAwaited).oldestFirst(5),
			entries("unfinished_steps", &progress.Unfinished).oldestFirst(3),
			entries("resume_steps", &progress.ResumeSteps).lastFirst(5),
			newList("files", &p.Files, fileTexts).lastFirst(8),
			newList("checks", &p.Verify.Checks, checkTexts).lastFirst(5),
			newList("attention", &p.Attention, attentionTexts).except(isFix).lastFirst(5),
			entries("next", &progress.Next).lastFirst(3),
			newList("own_commits", &p.Git.OwnCommits, commitTexts).lastFirst(5),
			newList("added_todos", &p.Git.AddedTodos, todoTexts).lastFirst(5),
			newList("elsewhere", &p.Elsewhere, otherTaskTexts).lastFirst(5),
			newList("trail", &p.Trail, trailTexts).lastFirst(1),
		}},
		{whole: true, lists: []section{
			entries("inherited", &p.Inherited).only(isRuling).oldestFirst(0),
			entries("decided", &progress.Decided).only(isRuling).oldestFirst(0),
		}},
		{whole: true, lists: []section{
			newList("attention", &p.Attention, attentionTexts).only(isFix).lastFirst(3),
			entries("inherited", &p.Inherited).only(isRule).lastFirst(5),
			entries("cautions", &progress.Cautions).oldestFirst(8),
			entries("constraints", &brief.Constraints).lastFirst(20),
			entries("acceptance", &brief.Acceptance).lastFirst(20),
			entries("open_questions", &progress.OpenQuestions).only(isAwaited).oldestFirst(5),
			entries("blockers", &progress.Blockers).oldestFirst(5),
		}},
	}
}

func commitTexts(c *task.Commit) []*string         { return []*string{&c.Subject} }
func todoTexts(t *task.CodeTodo) []*string         { return []*string{&t.Text} }
func otherTaskTexts(t *review.OtherTask) []*string { return []*string{&t.Next, &t.Command} }
func pathTexts(path *string) []*string             { return []*string{path} }
func itemTexts(i *Item) []*string                  { return []*string{&i.Text, &i.Why} }
func fileTexts(f *review.File) []*string           { return []*string{&f.Path} }
func checkTexts(c *Check) []*string                { return []*string{&c.Text} }
func attentionTexts(a *Attention) []*string        { return []*string{&a.Line} }

// A section is some entries of one of the packet's lists.
type section struct {
	name string
	// spared is how many stay until every list of the rank is down to its own.
	spared int
	// texts returns those of each entry.
	texts func() [][]*string
	// drop offers each entry in its turn, with how many are left, and counts those that went.
	drop func(goes func(left, size int) bool) int
}

// A selection becomes a section once it has an order.
type selection[T any] struct {
	name     string
	all      *[]T
	textsOf  func(*T) []*string
	includes func(*T) bool
}

func newList[T any](name string, all *[]T, textsOf func(*T) []*string) selection[T] {
	return selection[T]{name, all, textsOf, func(*T) bool { return true }}
}

func entries(name string, all *[]entry.Entry) selection[entry.Entry] {
	return newList(name, all, func(e *entry.Entry) []*string { return []*string{&e.Text, &e.Detail} })
}

func (s selection[T]) only(keep func(*T) bool) selection[T] {
	includes := s.includes
	s.includes = func(value *T) bool { return includes(value) && keep(value) }
	return s
}

func (s selection[T]) except(leave func(*T) bool) selection[T] {
	return s.only(func(value *T) bool { return !leave(value) })
}

func (s selection[T]) oldestFirst(spared int) section { return s.section(spared, func([]T) {}) }

func (s selection[T]) lastFirst(spared int) section { return s.section(spared, slices.Reverse) }

// section turns the entries into the order in which they go, and back.
func (s selection[T]) section(spared int, turn func([]T)) section {
	texts := func() (texts [][]*string) {
		for i := range *s.all {
			if value := &(*s.all)[i]; s.includes(value) {
				texts = append(texts, s.textsOf(value))
			}
		}
		return texts
	}
	drop := func(goes func(left, size int) bool) (count int) {
		total := len(texts())
		turn(*s.all)
		all := *s.all
		for i := range all {
			if s.includes(&all[i]) && goes(total-count, sizeOf(s.textsOf(&all[i]))) {
				count++
			} else {
				all[i-count] = all[i]
			}
		}
		*s.all = all[:len(all)-count]
		turn(*s.all)
		return count
	}
	return section{s.name, spared, texts, drop}
}
