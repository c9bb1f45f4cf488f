package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// maxHeadline bounds each opening line, so that Goal, Next and Verify always sit
// in the first 2,000 bytes.
const maxHeadline = 460

func (p *Packet) addHeadline(audience Audience) {
	v := p.view
	h := &p.Headline
	h.Goal = p.Progress.CurrentGoal
	h.Next = v.LastNext
	h.Verify = p.verifyLine()
	if waiting := list.Where(v.Items, func(s *task.Standing) bool { return s.PassConfirms && !s.Open }); len(waiting) > 0 && v.Gate.State == task.Outdated {
		h.Verify += "; a pass rechecks " + text.Count(len(waiting), "finished item")
	}
	if v.Gate.State == task.Outdated && v.Basis.Kind == task.Here && !v.Phase.IsOver() && !p.isUntrusted {
		h.Verify += " (git session verify)"
	}
	if len(v.Said) > 0 {
		h.NextFlag = v.Said[0].Flag()
	}
	if v.Next != nil && v.Next.Source() != nil {
		h.NextFlag = strings.TrimSuffix(v.Next.Source().Quotation()+"; "+h.NextFlag, "; ")
	}
	h.Checklist = checklistLine(v)
	h.Closing = p.closing()
	if audience.IsAgent {
		h.Closing = "Progress is recorded with: git session note, todo, done, decide, ask, tried."
		if p.Empty {
			h.Closing = p.emptiness() + " " + h.Closing
		}
	}
	h.shorten(maxHeadline)
}

// closing is the last line: the thing to do first.
func (p *Packet) closing() string {
	v := p.view
	var fixes []string
	for _, a := range p.Attention {
		if a.Kind == review.Problem && a.Line != "" && !slices.Contains(fixes, a.Fix) {
			fixes = append(fixes, a.Fix)
		}
	}
	if wait := review.Wait(v); !wait.IsZero() {
		return "Paused. First: " + wait.String()
	}
	open := p.openElsewhere()
	isIdle := !p.hasTraces && v.Next == nil && !p.hasWorkSinceClose
	leadsElsewhere := len(open) > 0 && (open[0].CutFrom || isIdle)
	isBlank := p.Empty && p.unfinished == nil && len(p.Git.AddedTodos) == 0
	switch {
	case leadsElsewhere && len(fixes) == 0:
		return "There is nothing to resume here. For " + open[0].Task + ": " + open[0].Command
	case isBlank && len(fixes) == 0:
		return p.emptiness() + ` Begin with: git session note --goal "..."`
	case len(fixes) > 0:
		return fmt.Sprintf("%s %s attention. First: %s", text.Count(len(fixes), "thing"), text.Agree(len(fixes), "needs", "need"), fixes[0])
	case p.hasWorkSinceClose:
		return "There is work here since the task was closed. Go on with: " + fix.Session("start", p.Task).String() + "; or finish it again: git session end --done"
	case v.IsFinished() && p.Branch == v.Branch.Branch:
		return "Nothing is left to do here. Go back with: " + fix.Git("switch", v.Branch.Base).Then(fix.Git("pull")).String()
	case v.Phase.IsOver():
		return "Nothing is left to do here. Begin another task with: git session start TASK"
	}
	return p.firstWork()
}

func (p *Packet) openElsewhere() []review.OtherTask {
	return list.Where(p.Elsewhere, func(other review.OtherTask) bool { return !other.IsFinished })
}

func (p *Packet) firstWork() string {
	const ready = "Ready to resume. First: "
	v := p.view
	isPausedAtFirst := v.First != nil && v.State.Pause != nil && v.State.Pause.Key == v.First.Key
	hasFeedback := v.First != nil && v.First.Feedback
	switch todos := p.Git.AddedTodos; {
	case isPausedAtFirst || hasFeedback:
		return ready + text.Shorten(v.First.Text(), 160)
	case v.Next != nil:
		return ready + text.Shorten(v.Next.Text, 160)
	case slices.ContainsFunc(v.Open(), func(s *task.Standing) bool { return s.IsAnothers }):
		return "Every open item is taken by another session. To take one over: git session take ITEM"
	case p.unfinished != nil:
		return ready + "go on from where " + p.unfinished.Agent + " stopped, as captured above"
	case len(todos) > 0:
		return fmt.Sprintf("%sthe TODO at %s:%d", ready, v.Reader.ToUser(todos[0].Path), todos[0].Line)
	}
	return `Ready to resume, but no next step is recorded. Add one with: git session note --next "the next step"`
}

// emptiness says, of a task with no records, what there is instead.
func (p *Packet) emptiness() string {
	if p.hasTraces {
		return "Work is under way, as above, but nobody has recorded any."
	}
	if len(p.openElsewhere()) > 0 {
		return "This branch has no task yet."
	}
	return "Nothing is saved for this task yet."
}

func (h *Headline) shorten(limit int) {
	for _, line := range []*string{&h.Place, &h.Goal, &h.Next, &h.NextFlag, &h.Verify, &h.Checklist, &h.Closing} {
		*line = text.Shorten(text.OneLine(*line), limit)
	}
}

func (p *Packet) placeParts() []string {
	parts := []string{p.Task + " on " + cmp.Or(p.Branch, "detached HEAD "+record.Short(p.Git.Head))}
	if p.Task == p.Branch {
		parts[0] = p.Task
	}
	if p.Parent != "" {
		parts = append(parts, "on top of "+p.Parent)
	}
	switch {
	case p.Phase == task.PhaseBlocked:
		parts = append(parts, "BLOCKED")
	case p.Phase == task.PhaseMerged:
		parts = append(parts, "merged")
	case p.Phase.IsClosed():
		parts = append(parts, "closed, "+string(p.Phase))
	}
	if basis := p.Basis.String(); basis != "" {
		parts = append(parts, basis)
	}
	return parts
}

func syncParts(s review.Sync, now time.Time) (parts []string) {
	if s.Private {
		parts = append(parts, "private")
	}
	notes := "notes " + s.Notes
	switch {
	case s.Notes == review.NoRemote && s.Private:
		return append(parts, "branch "+branchWords(s))
	case s.Notes == review.NoRemote:
		return append(parts, "no remote")
	case s.Notes != review.Offline && s.Notes != review.Unchecked:
	case s.LastFetch.IsZero():
		notes += ", never fetched"
	default:
		notes += ", fetched " + text.Ago(s.LastFetch, now)
	}
	return append(parts, notes, "branch "+branchWords(s))
}

func checklistLine(v *task.View) string {
	if v.Tally.Total == 0 {
		return ""
	}
	line := v.Tally.String()
	if count := len(v.Criteria); count > 0 {
		line += fmt.Sprintf(" (counting %d acceptance %s)", count, text.Agree(count, "criterion", "criteria"))
	}
	if v.First != nil && text.Loose(v.First.Text()) != text.Loose(v.NextText()) {
		line += fmt.Sprintf(" · first: %s (%s)", text.Shorten(v.First.Text(), 200), record.Short(v.First.Key))
	}
	return line
}

// branchWords says "current" only on this run's word from the remote.
func branchWords(s review.Sync) string {
	switch {
	case s.BranchGone:
		return "gone from the remote"
	case s.Branch == review.NoUpstream:
		return "not pushed"
	case s.Branch == review.Current && !s.BranchChecked:
		return review.Unchecked
	}
	return s.Branch
}
