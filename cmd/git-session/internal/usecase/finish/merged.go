package finish

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// tidyAfterMerge takes a merged task's block out of the branch that it came into.
func tidyAfterMerge(ctx context.Context, w *workspace.Workspace, state *task.State, home task.BranchInfo, merge string) ([]report.Line, error) {
	path := w.Settings().HandoffPath(state.Name)
	if home.Branch != w.Position.Branch || home.Base == home.Branch {
		before, err := w.Repo.Resolve(ctx, merge+"^")
		if err != nil {
			return nil, err
		}
		return withdrawLines(ctx, w, state, before), nil
	}
	content, _, err := w.Tree.FileAt(ctx, merge, path)
	if block := handoff.Parse(content).Block; block == nil || block.Task != state.Name || home.Base == "" {
		return nil, err
	}
	return []report.Line{report.Skip("handoff", "its handoff is still in %s on %s", path, home.Base).
		Hint("on " + home.Base + ", once that is up to date: git session close --task " + text.Quote(state.Name))}, err
}

// leftOpenLines say what a merged task is closed without. Whoever merged it has accepted it,
// so the checks and the items to recheck stop nothing. The rest does, unless it is waived.
func leftOpenLines(view *task.View, obstacles []report.Line, waived bool) []report.Line {
	if view.HasOpenMatters() && !waived {
		return append(obstacles, report.Warn("merged", "it was merged with that left open").
			Hint("to close it all the same: git session close --task "+text.Quote(view.Name)+" --merged"))
	}
	for i, l := range obstacles {
		obstacles[i] = report.Skip(l.Step, "already merged, so this stops nothing: %s", l.Text)
	}
	return obstacles
}

// openChildren names the open tasks that are stacked on one, on branches of their own.
func openChildren(ctx context.Context, w *workspace.Workspace, parent *task.State) (names []string, err error) {
	stacks, err := w.Journal.OfKinds(ctx, record.KindStack)
	for _, r := range stacks {
		if r.Key != parent.Name || slices.Contains(names, r.Task) {
			continue
		}
		child, err := w.StateOf(ctx, r.Task)
		if err != nil {
			return nil, err
		}
		if child.Closed == nil && child.Parent == parent.Name && child.HomeBranch() != parent.HomeBranch() {
			names = append(names, child.Name)
		}
	}
	return names, err
}
