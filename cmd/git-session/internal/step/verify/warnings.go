package verify

import (
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// PipeWarnings name the checks that pass whenever the last command of a pipe does.
func PipeWarnings(w *workspace.Workspace, checks []task.Check) (lines []report.Line) {
	for _, check := range checks {
		if check.HasPipe() {
			lines = append(lines, report.Skip("check", "%s has a pipe, so it passes even if a command before the last fails", text.Shorten(w.MaskCommand(check.Command), 100)).
				Hint("if that is not meant, run it as: bash -o pipefail -c 'COMMAND'"))
		}
	}
	return lines
}

// MissingWork names the finished items whose change is gone. No pass brings them back, and
// they stop no check or handoff.
func MissingWork(view *task.View) []report.Line {
	const maxLines = 10
	open := list.Where(view.Having(task.Gone), func(item *task.Standing) bool { return item.Open })
	return list.Map(list.First(open, maxLines), func(item *task.Standing) report.Line {
		return report.Skip("items", "%q is %s", text.Shorten(item.Text(), 120), item.Describe()).Hint("git session reopen " + record.Short(item.Key))
	})
}
