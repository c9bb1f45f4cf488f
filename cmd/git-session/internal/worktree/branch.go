package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// EarlierNames returns the names that a branch had before "git branch -m", the
// latest first.
func (t *Tree) EarlierNames(ctx context.Context, branch string) ([]string, error) {
	const renamed = "Branch: renamed refs/heads/" // git does not translate its reflog
	log, err := os.ReadFile(filepath.Join(t.repo.CommonDir, "logs", "refs", "heads", filepath.FromSlash(branch)))
	newestFirst := err != nil
	if newestFirst && t.repo.Settings.Get("extensions.refstorage") != "" {
		log, err = t.repo.Command("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "refs/heads/"+branch, "--").Output(ctx)
		if err != nil {
			return nil, err
		}
	}
	var names []string
	for line := range strings.Lines(string(log)) {
		if _, rest, ok := strings.Cut(line, renamed); ok {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	if !newestFirst {
		slices.Reverse(names)
	}
	return names, nil
}

// BranchTips is BranchTip for every branch, in one process.
func (t *Tree) BranchTips(ctx context.Context) (map[string]string, error) {
	out, err := t.repo.Command("for-each-ref", "--sort=-refname", "--format=%(objectname) %(refname)", "refs/heads/", "refs/remotes/").Text(ctx)
	tips := make(map[string]string)
	for line := range strings.SplitSeq(out, "\n") { // local branches come last, and win
		tip, ref, _ := strings.Cut(line, " ")
		branch, isLocal := strings.CutPrefix(ref, "refs/heads/")
		if !isLocal {
			_, branch, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		tips[branch] = tip
	}
	return tips, err
}

// DefaultBranch returns the name of a remote's main branch, and the ref that best
// tells where it is. Both are empty if there is no telling.
func (t *Tree) DefaultBranch(ctx context.Context, remote string) (name, ref string, err error) {
	tracking := "refs/remotes/" + remote + "/"
	prefixes := []string{"refs/heads/"}
	if remote != "" {
		ref, err := t.repo.SymbolicRef(ctx, tracking+"HEAD")
		if name, ok := strings.CutPrefix(ref, tracking); ok || err != nil {
			return name, ref, err
		}
		prefixes = []string{tracking, "refs/heads/"}
	}
	for _, prefix := range prefixes {
		for _, name := range []string{cmp.Or(t.repo.Settings.Get("init.defaultbranch"), "main"), "main", "master", "trunk"} {
			if id, err := t.repo.Ref(ctx, prefix+name); id != "" || err != nil {
				return name, prefix + name, err
			}
		}
	}
	return "", "", nil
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

// CheckedOutAt returns the path of the worktree that has a branch, or "".
func (t *Tree) CheckedOutAt(ctx context.Context, branch string) (string, error) {
	out, err := t.repo.Command("for-each-ref", "--format=%(refname) %(worktreepath)", "refs/heads/"+branch).Text(ctx)
	line, _, _ := strings.Cut(out, "\n")
	if path, found := strings.CutPrefix(line, "refs/heads/"+branch+" "); found {
		return path, err
	}
	return "", err
}
