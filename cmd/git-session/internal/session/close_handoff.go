package session

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/worktree"
)

// withdrawHandoffFile puts the block back as it is where the branch forked, and
// commits that, so that the branch's diff holds no handoff. It returns nil if there
// is nothing to withdraw.
func (v *taskView) withdrawHandoffFile(ctx context.Context) (*Line, error) {
	path := v.handoffPath(ctx, v.state.Name)
	fork := v.forkPoint(ctx)
	content, err := v.readGenerated(path)
	doc := handoff.Parse(content)
	if fork == "" || err != nil || doc.Block == nil || doc.Block.Task != v.state.Name || v.position.Operation != "" {
		return nil, err
	}
	if _, err := v.keepEdits(ctx, path, doc.Block); err != nil {
		return nil, err
	}
	original, existed := v.tree.FileAt(ctx, fork, path)
	restored := original
	if handoff.Parse(original).Foreign() != doc.Foreign() { // the branch has edits of its own there
		restored = doc.With(handoff.Parse(original).Block)
	}
	if !existed && restored == "" {
		err = v.files.Remove(path)
	} else {
		err = v.files.WriteDurably(path, []byte(restored))
	}
	if err != nil || !v.isHandoffCommitted(ctx, path) {
		return nil, err
	}
	changes, err := v.tree.Differing(ctx, v.position.Head, []string{path})
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	v.lendIdentity()
	err = v.tree.Commit(ctx, worktree.CommitPlan{Message: "chore(session): close " + v.state.Name, Changes: changes, Only: true, HookOutput: v.env.Progress})
	if err == nil {
		err = v.reposition(ctx)
	}
	l := okLine("handoff", "%s is out of this branch's diff (%s)", path, record.Short(v.position.Head))
	return &l, err
}

// forkPoint returns where this branch left its base, or "" on the base itself.
func (v *taskView) forkPoint(ctx context.Context) string {
	if v.position.Branch == "" {
		return ""
	}
	name, ref := v.tree.DefaultBranch(ctx, v.remotes().Fetch)
	refs := []string{ref, "refs/heads/" + name}
	if parent, err := v.stateOf(ctx, v.state.Parent); err == nil && v.state.Parent != "" && parent.HomeBranch() != v.position.Branch {
		refs = append(refs, "refs/heads/"+cmp.Or(parent.HomeBranch(), parent.Name))
	} else if name == v.position.Branch {
		return ""
	}
	var latest string
	for _, ref := range refs {
		if tip, _ := v.repo.Ref(ctx, ref); ref != "" && tip != "" {
			if fork := v.commits().MergeBase(ctx, v.position.Head, tip); fork != "" && (latest == "" || v.commits().Contains(ctx, fork, latest)) {
				latest = fork
			}
		}
	}
	return latest
}
