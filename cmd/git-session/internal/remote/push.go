package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// Send pushes the branch and the notes. Neither holds the other back, and complete
// says that neither failed. Again is the command that tries once more.
func Send(ctx context.Context, w *workspace.Workspace, plan Plan, again string) (lines []report.Line, complete bool) {
	lines = slices.Clone(plan.Skipped)
	tookBranch := false
	if plan.SendsBranch {
		line := sendBranch(ctx, w, plan, again)
		lines = append(lines, line)
		tookBranch = line.Status == report.StatusOK && plan.Push == plan.Notes
	}
	if plan.SendsNotes {
		lines = append(lines, sendNotes(ctx, w, plan.Notes, tookBranch))
	}
	return plan.joined(lines), plan.SendsNotes && report.New(lines...).Error == nil
}

func sendBranch(ctx context.Context, w *workspace.Workspace, plan Plan, again string) report.Line {
	t := plan.Target
	if t.Branch == "" {
		name, _ := w.Task(ctx) // it was found before now
		return report.Warn(pushStep, "not pushed: HEAD is on no branch").
			Hint("git switch -c BRANCH, then git session end --task " + text.Quote(name))
	}
	push := worktree.Push{
		Remote:       t.Push,
		Branch:       t.Branch,
		RemoteBranch: t.RemoteBranch,
		SetUpstream:  upstreamOf(w).ref == "" && t.IsNamed(t.Push),
		Unattended:   w.Env.Terminal == nil,
	}
	if plan.isUnverified {
		// It may have been renamed since the last fetch. If the remote does not answer, the push says why.
		if head, _ := w.Tree.RemoteHead(ctx, t.Push, push.Unattended); head == t.RemoteBranch {
			return t.heldBack().Hint("so that this clone knows its default branch: git remote set-head " + text.Quote(t.Push) + " --auto")
		}
	}
	refusal, err := pushUnlessDeleted(ctx, w, t, push)
	if refusal == wasDeleted {
		return report.Warn(pushStep, "%s not pushed: %s has deleted it, as after a merge", t.Branch, t.Push).
			Hint("if you want it there again: git push " + text.CommandLine([]string{t.Push, t.Branch}))
	}
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return report.Warn(pushStep, "%s not pushed to %s: %s", t.Branch, t.Push, text.Shorten(failed.Reason(), 200)).
			Hint("nothing is lost; try again with: " + again)
	}
	rewritten := false
	if refusal == "non-fast-forward" { // --porcelain does not translate its reasons
		rewritten, err = wasRewritten(ctx, w, t)
	}
	switch {
	case err != nil:
		return report.Warn(pushStep, "%s not pushed to %s: %v", t.Branch, t.Push, err).Hint(again)
	case rewritten:
		return report.Warn(pushStep, "%s not pushed: it was rewritten, and end never forces", t.Branch).
			Hint("git push --force-with-lease --force-if-includes " + text.CommandLine([]string{t.Push, "HEAD:" + t.RemoteBranch}))
	case refusal == "fetch first" || refusal == "non-fast-forward":
		return report.Warn(pushStep, "%s not pushed: %s has commits that it lacks", t.Branch, t.Push).
			Hint("git pull --rebase --autostash, then " + again)
	case refusal != "":
		return report.Warn(pushStep, "%s refused %s: %s", t.Push, t.Branch, text.Shorten(refusal, 600)).
			Hint("push it under another name: git push " + text.Quote(t.Push) + " HEAD:NEW-BRANCH")
	}
	updateContact(ctx, w, func(c *contact) {
		c.Pushed = t.trackingRef() + " " + t.Head
		c.Branches = slices.DeleteFunc(c.Branches, func(b seen) bool { return b.Tracking == t.trackingRef() })
	})
	return report.OK(pushStep, "%s pushed to %s", t.Branch, t.Push)
}

// wasDeleted is our own refusal, to bring back a branch that the remote had and has no more.
const wasDeleted = "deleted"

// pushUnlessDeleted asks the remote for the branch only if that is not where it was last seen.
func pushUnlessDeleted(ctx context.Context, w *workspace.Workspace, t Target, push worktree.Push) (refusal string, err error) {
	ref := "refs/heads/" + t.RemoteBranch
	if u := upstreamOf(w); u.ref != ref || u.remote != t.Push || slices.Contains(t.DefaultBranches, t.RemoteBranch) {
		return w.Tree.Push(ctx, push)
	}
	tracked, refErr := w.Repo.Ref(ctx, t.trackingRef())
	isAhead, err := w.History().Contains(ctx, t.Head, tracked)
	if err := cmp.Or(refErr, err); err != nil {
		return "", err
	}
	if isAhead {
		leased := push
		leased.Expected = tracked
		if refusal, err := w.Tree.Push(ctx, leased); refusal != "stale info" {
			return refusal, err
		}
	}
	// If the remote does not answer, the push says why.
	if tips, err := w.Tree.RemoteTips(ctx, t.Push, []string{ref}); err == nil && tips[ref] == "" {
		return wasDeleted, nil
	}
	return w.Tree.Push(ctx, push)
}

// wasRewritten reports whether what the remote has is an earlier state of our branch. If the branch
// still holds what was last seen there, then it is the remote that has moved.
func wasRewritten(ctx context.Context, w *workspace.Workspace, t Target) (bool, error) {
	pushed, _, tipErr := Tip(ctx, w, t.trackingRef())
	isHeld, err := w.History().Contains(ctx, t.Head, pushed)
	if err := cmp.Or(tipErr, err); isHeld || err != nil {
		return false, err
	}
	return w.History().WasAt(ctx, t.Branch, pushed)
}

// Sent gives the lines of Send from what this clone last saw of its remote.
func Sent(ctx context.Context, w *workspace.Workspace, plan Plan) ([]report.Line, error) {
	lines := slices.Clone(plan.Skipped)
	if plan.SendsBranch {
		pushed, err := isPushed(ctx, w, plan.Target)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(plan.Branch, "HEAD")
		line := report.OK(pushStep, "%s pushed to %s", name, plan.Push)
		if !pushed {
			line = report.Warn(pushStep, "%s is not pushed to %s", name, plan.Push).Hint("git session end")
		}
		lines = append(lines, line)
	}
	if !plan.SendsNotes {
		return lines, nil
	}
	ahead, err := w.Journal.IsAhead(ctx, ForPush(w, plan.Notes))
	line := report.OK(notesStep, "notes pushed to %s", plan.Notes)
	if ahead {
		line = report.Warn(notesStep, "notes are not pushed to %s", plan.Notes).Hint("git session sync")
	}
	return plan.joined(append(lines, line)), err
}

func isPushed(ctx context.Context, w *workspace.Workspace, t Target) (bool, error) {
	if t.Branch == "" {
		return w.History().IsPublished(ctx, t.Head)
	}
	branch, err := lastSeen(ctx, w, t.trackingRef())
	if branch == (seen{}) || err != nil {
		return lastContact(w).Pushed == t.trackingRef()+" "+t.Head, err
	}
	if branch.Tracking != "" && branch.Tip == "" { // it is gone
		return false, nil
	}
	return w.History().Contains(ctx, cmp.Or(branch.Tip, branch.Tracked), t.Head)
}
