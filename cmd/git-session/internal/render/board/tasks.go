package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Tasks is the result of tasks. A task follows its parent, and the stacks that were
// worked on last come first.
type Tasks struct {
	Tasks    []Summary        `json:"tasks"`
	Overlaps []review.Overlap `json:"overlaps"`

	// IsEverywhere says that the reader may be in none of the repositories.
	IsEverywhere bool `json:"-"`
}

func (t *Tasks) String() string {
	if len(t.Tasks) == 0 {
		return "No open task has records. Fetch those of other clones with git session sync, or begin one with git session start TASK\n"
	}
	widest := 0
	for _, summary := range t.Tasks {
		widest = max(widest, text.Width(summary.label()))
	}
	var out strings.Builder
	for i, summary := range t.Tasks {
		isNewRepository := i == 0 || summary.Repository != t.Tasks[i-1].Repository
		if t.IsEverywhere && isNewRepository {
			out.WriteString("\n" + text.OneLine(summary.Repository) + "\n")
		}
		mark := " "
		if summary.Current {
			mark = "*"
		}
		padding := strings.Repeat(" ", widest-text.Width(summary.label()))
		fmt.Fprintf(&out, "%s %s%s  %s\n", mark, summary.label(), padding, summary.headline())
		for _, line := range summary.details(t.IsEverywhere) {
			out.WriteString(strings.Repeat("  ", summary.Depth+2) + text.OneLine(line) + "\n")
		}
	}
	const maxOverlaps = 10
	if len(t.Overlaps) > 0 {
		out.WriteString("\nChanged in more than one worktree\n")
	}
	for _, overlap := range list.First(t.Overlaps, maxOverlaps) {
		out.WriteString("  " + text.OneLine(overlap.Path+": "+text.List(text.ShortPaths(overlap.Worktrees))) + "\n")
	}
	if more := len(t.Overlaps) - maxOverlaps; more > 0 {
		fmt.Fprintf(&out, "  and %s\n", text.Count(more, "other file"))
	}
	return strings.TrimPrefix(out.String(), "\n")
}

// hint returns the line for a command about the task, whose reader may be in another repository.
func (s Summary) hint(command string, isEverywhere bool) string {
	if isEverywhere {
		command = text.UserShell.In(s.Repository, command)
	}
	return "→ " + command
}

func (s Summary) label() string {
	if s.Depth == 0 {
		return text.OneLine(s.Task)
	}
	return strings.Repeat("  ", s.Depth-1) + "└ " + text.OneLine(s.Task)
}

func (s Summary) headline() string {
	parts := []string{string(s.Phase), "verify " + string(s.Verify), cmp.Or(strings.TrimSuffix(text.OneLine(s.Author)+", "+s.Ago, ", "), "no records")}
	if s.IsFinished {
		parts = []string{"finished, merged", parts[2]}
	}
	if s.Tally.Undone > 0 {
		parts = append(parts, fmt.Sprint(s.Tally.Undone, " ", task.Undone))
	}
	if s.Basis.Kind == task.Unavailable && s.Tally.Done > 0 {
		parts = append(parts, "as recorded")
	}
	return fmt.Sprintf("%s %d/%d  %s", s.Tally.Bar(), s.Tally.Settled(), s.Tally.Total, strings.Join(parts, " · "))
}

func (s Summary) details(isEverywhere bool) (lines []string) {
	if s.PendingNext != "" {
		lines = append(lines, "Next: "+text.Shorten(s.PendingNext, 200))
	}
	lines = append(lines, s.WaitingLines(isEverywhere)...)
	var active []string
	for _, a := range s.Active {
		if !slices.ContainsFunc(s.Agents, func(agent Agent) bool { return agent.ID == a.Conversation }) {
			active = append(active, a.Who+", "+a.Ago)
		}
	}
	for _, agent := range s.Agents {
		lines = append(lines, agent.lines()...)
	}
	if len(active) > 0 {
		lines = append(lines, "Active: "+strings.Join(active, "; "))
	}
	isOver := s.BranchState == task.Merged || s.BranchState == task.BranchGone
	needsCommand := isOver || s.BranchState == task.RemoteOnly
	switch {
	case s.IsFinished:
	case s.Worktree != "" && s.Worktree != s.Repository && !isOver:
		lines = append(lines, strings.TrimSuffix("In "+s.Worktree+"; "+s.Where, "; "))
	case s.Where != "" && needsCommand:
		lines = append(lines, "Its "+s.Where, s.hint(s.Command, isEverywhere))
	case s.Where != "":
		lines = append(lines, "Its "+s.Where)
	case s.Branch != s.Task && s.Branch != "":
		lines = append(lines, "On "+s.Branch)
	}
	return lines
}

// WaitingLines say what holds the task up, or is in someone's hands.
func (s Summary) WaitingLines(isEverywhere bool) (lines []string) {
	for _, q := range s.Questions {
		lines = append(lines, fmt.Sprintf("Waits for an answer: %s (%s)", q.Text, q.Detail), s.hint("git session answer "+record.Short(q.ID)+` "your answer"`, isEverywhere))
	}
	for _, q := range s.OtherQuestions {
		lines = append(lines, fmt.Sprintf("Open question: %s [%s]", text.Shorten(q.Text, 200), record.Short(q.ID)))
	}
	for _, e := range s.Blockers {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("Blocked: %s (%s)", e.Text, e.Detail), " ()"))
	}
	for _, e := range s.Feedback {
		lines = append(lines, fmt.Sprintf("Feedback from %s: %s [%s]", e.Author, e.Text, record.Short(e.Key)))
	}
	for _, e := range s.Taken {
		lines = append(lines, fmt.Sprintf("In hand: %s (%s)", e.Text, e.Detail))
	}
	if s.Pause != "" {
		lines = append(lines, "It was "+s.Pause)
	}
	return lines
}
