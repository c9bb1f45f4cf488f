package resume

import (
	"context"
	"fmt"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// What the user may choose for work that an interrupted session left.
const (
	leftoverCommit  = "commit"
	leftoverStash   = "stash"
	leftoverDiscard = "discard"
)

func (r StartRequest) leftover() string {
	switch {
	case r.Commit:
		return leftoverCommit
	case r.Stash:
		return leftoverStash
	case r.Discard:
		return leftoverDiscard
	}
	return ""
}

func settleLeftovers(ctx context.Context, w *workspace.Workspace, choice string) error {
	if choice == "" {
		return nil
	}
	if op := w.Position.Operation; op != "" {
		return fault.Refused("in-progress", "a %s is in progress", op).Hint("%s", w.Position.WaysOut())
	}
	if w.Policy().IsJujutsu && choice != leftoverDiscard {
		return fault.Refused("jujutsu", "Jujutsu makes the commits here, and has the work already").Hint("to set it aside: jj new")
	}
	c, err := w.Current(ctx)
	if err != nil || len(c.Work()) == 0 {
		return err
	}
	w.LendIdentity()
	settle := map[string]func(context.Context, *workspace.Workspace, *workspace.Current) (outcome string, err error){
		leftoverCommit:  commitWork,
		leftoverStash:   stashWork,
		leftoverDiscard: discardWork,
	}[choice]
	outcome, err := settle(ctx, w, c)
	if err != nil {
		return err
	}
	w.Env.Tell("%s", outcome)
	return w.Reposition(ctx)
}

func commitWork(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (string, error) {
	work := worktree.Committable(c.Work())
	if len(work) == 0 {
		return "nothing was committed: the changes are inside " + text.List(worktree.Paths(c.Work())) + ", and need a commit there", nil
	}
	if err := snapshot.Review(ctx, w, work, snapshot.ToCommit); err != nil {
		return "", err
	}
	plan := worktree.CommitPlan{Message: "chore(session): save unfinished work", Changes: work, HookOutput: w.Env.Progress}
	if w.Policy().IsQuiet() {
		plan.Message = "Save unfinished work"
	}
	return "committed " + text.Count(len(work), "file"), w.Tree.Commit(ctx, plan)
}

func stashWork(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (string, error) {
	err := w.Repo.Command("stash", "push", "--quiet", "--include-untracked", "--message", "unfinished work on "+c.State.Name).Run(ctx)
	return "stashed " + text.Count(len(c.Work()), "file") + "; git stash pop brings them back", err
}

func discardWork(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (string, error) {
	var work []worktree.Change
	for _, change := range c.Work() {
		if change.Nested {
			w.Env.Tell("%s is a repository of its own, and is left as it is", text.OneLine(change.Path))
		} else {
			work = append(work, change)
		}
	}
	snapshots, err := snapshot.Open(ctx, w)
	if err != nil {
		return "", err
	}
	defer snapshots.Close()
	saved, skipped, err := snapshots.Discard(ctx, c.State.Name, work)
	if err != nil {
		return "", err
	}
	outcome := "nothing was discarded"
	if count := len(work) - len(skipped); count > 0 {
		outcome = fmt.Sprintf("discarded the changes to %s; to get them back: git session restore %s", text.Count(count, "file"), saved.ID)
	}
	if len(skipped) > 0 {
		w.Env.Tell("%s", outcome)
		return "", fault.Refused("local-changes", "not discarded: %s", snapshot.Describe(skipped)).Hint("fix that, then git session start --discard")
	}
	return outcome, nil
}
