package verify

import (
	"context"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// PathWarnings name the checks' folders and paths that match no file. A pass would
// outlive edits to whatever they were meant to name.
func PathWarnings(ctx context.Context, w *workspace.Workspace, content *worktree.Content) (warnings []packet.Attention) {
	for _, check := range w.Settings(ctx).Checks {
		if check.Dir != "" && !w.Files.Exists(check.Dir) {
			warnings = append(warnings, folderWarning(check))
		}
		unmatched := content.Unmatched(check.Paths)
		if len(unmatched) == 0 {
			continue
		}
		key := "session.check." + check.Name + ".paths"
		fix := []string{"git", "config", "--replace-all", key, "."}
		if w.Repo.Settings.All(key) == nil {
			fix = []string{"git", "config", "--file", w.Paths.ToUser(config.TeamFile), "--unset-all", key}
		}
		warnings = append(warnings, packet.ToFix("paths-unmatched", text.CommandLine(fix), "in %s, %s %s no file; mend that, or let the check cover everything",
			key, text.List(unmatched), text.Agree(len(unmatched), "matches", "match")))
	}
	return warnings
}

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
func MissingWork(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (lines []report.Line, err error) {
	const maxLines = 10
	judge, err := w.Judge(ctx, c.State, c.Code)
	if err != nil || c.State.Closed != nil {
		return nil, err
	}
	for _, item := range judge.Having(task.Gone) {
		if standing := judge.Item(item); standing.Open && len(lines) < maxLines {
			lines = append(lines, report.Skip("items", "%q is %s", text.Shorten(item.First.Text, 120), packet.Describe(standing)).
				Hint("git session reopen "+record.Short(item.Key)))
		}
	}
	return lines, judge.Err()
}

func folderWarning(check task.Check) packet.Attention {
	key := "session.check." + check.Name + ".dir"
	fix := text.CommandLine([]string{"git", "config", key, "."})
	return packet.ToFix("paths-unmatched", fix, "%s is %s, which is not there; name the check's folder, or let it run at the top", key, check.Dir)
}
