package worktree

import (
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// DefaultBranch returns the name of a remote's main branch, and the ref that best
// tells where it is. Both are empty if there is no telling.
func (t *Tree) DefaultBranch(ctx context.Context, remote string) (name, ref string, err error) {
	prefixes := []string{"refs/heads/"}
	if remote != "" {
		prefixes = []string{"refs/remotes/" + remote + "/", "refs/heads/"}
	}
	candidates, err := t.DefaultCandidates(ctx, remote)
	if err != nil {
		return "", "", err
	}
	for _, prefix := range prefixes {
		for _, name := range candidates {
			if id, err := t.repo.Ref(ctx, prefix+name); id != "" || err != nil {
				return name, prefix + name, err
			}
		}
	}
	return "", "", nil
}

// DefaultCandidates returns the names that a remote's main branch may have, the likeliest first.
// There is only one if the remote's HEAD is known here, and names a branch that still exists.
func (t *Tree) DefaultCandidates(ctx context.Context, remote string) ([]string, error) {
	usual := record.Distinct([]string{cmp.Or(t.repo.Settings.Get("init.defaultbranch"), "main"), "main", "master", "trunk"})
	if remote == "" {
		return usual, nil
	}
	tracking := "refs/remotes/" + remote + "/"
	ref, err := t.repo.SymbolicRef(ctx, tracking+"HEAD")
	name, isKnown := strings.CutPrefix(ref, tracking)
	if !isKnown || err != nil {
		return usual, err
	}
	tip, err := t.repo.Ref(ctx, ref)
	if tip == "" {
		return append(usual, name), err
	}
	return []string{name}, err
}

// BranchTip returns the commit of a local branch, else that of its counterpart on
// a remote, or "" if the branch is gone.
func (t *Tree) BranchTip(ctx context.Context, branch string, remotes []string) (string, error) {
	tip, err := t.repo.Ref(ctx, "refs/heads/"+branch)
	for i := 0; tip == "" && err == nil && i < len(remotes); i++ {
		tip, err = t.repo.Ref(ctx, "refs/remotes/"+remotes[i]+"/"+branch)
	}
	return tip, err
}

// Switch checks out a branch. With a remote, it is first fetched from there, and follows it.
func (t *Tree) Switch(ctx context.Context, branch, remote string) error {
	if remote == "" {
		return t.repo.Command("switch", "--quiet", "--no-guess", "--", branch).Run(ctx)
	}
	tracking := "refs/remotes/" + remote + "/" + branch
	if err := t.repo.Command("fetch", "--quiet", "--no-tags", "--", remote, "+refs/heads/"+branch+":"+tracking).Run(ctx); err != nil {
		return err
	}
	if err := t.repo.Command("switch", "--quiet", "--no-track", "--create", branch, tracking).Run(ctx); err != nil {
		return err
	}
	// Git would refuse --track in a single-branch clone.
	return cmp.Or(t.repo.Command("config", "branch."+branch+".remote", remote).Run(ctx),
		t.repo.Command("config", "branch."+branch+".merge", "refs/heads/"+branch).Run(ctx))
}
