package worktree

import (
	"context"
	"strings"

	"git-session/gitnotes/git"
)

// A Push sends one branch, never forced and without tags.
type Push struct {
	Remote, Branch, RemoteBranch string
	SetUpstream                  bool
	Unattended                   bool
	// Expected is a commit of the branch at which the remote has to be, if it is set.
	Expected string
}

// Push returns the reason if the remote refused, and an error if git failed
// before that.
func (t *Tree) Push(ctx context.Context, p Push) (refusal string, err error) {
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if p.SetUpstream {
		args = append(args, "--set-upstream")
	}
	if p.Expected != "" { // the branch holds that commit, so this forces nothing
		args = append(args, "--force-with-lease=refs/heads/"+p.RemoteBranch+":"+p.Expected)
	}
	cmd := t.repo.Command(append(args, "--", p.Remote, "refs/heads/"+p.Branch+":refs/heads/"+p.RemoteBranch)...)
	if mirror := "remote." + p.Remote + ".mirror"; t.repo.Settings.Get(mirror) != "" {
		cmd.WithConfig(mirror + "=false")
	}
	if p.Unattended {
		cmd.Unattended()
	}
	out, err := cmd.Text(ctx)
	if reason, refused := git.PushRefusal(out); refused {
		return git.WithRemoteWords(reason, err), nil
	}
	if reason, forbidden := git.Forbidden(err); forbidden {
		return reason, nil
	}
	return "", err
}

// RemoteTips asks a remote where branches are, and leaves out those that it lacks. It moves
// no ref here: a fetch behind the user's back would disarm their "push --force-with-lease".
func (t *Tree) RemoteTips(ctx context.Context, remote string, refs []string) (map[string]string, error) {
	out, err := t.repo.Command(append([]string{"ls-remote", "--heads", "--", remote}, refs...)...).Unattended().Text(ctx)
	tips := make(map[string]string)
	for line := range strings.SplitSeq(out, "\n") {
		tip, ref, _ := strings.Cut(line, "\t")
		tips[ref] = tip
	}
	return tips, err
}

// FetchCommits brings in the commits of a remote's branches, and moves no ref either.
func (t *Tree) FetchCommits(ctx context.Context, remote string, refs []string) error {
	args := []string{
		"fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph", "--", remote,
	}
	return t.repo.Command(append(args, refs...)...).WithoutHooks().Unattended().Run(ctx)
}

// RemoteHead asks a remote for its default branch. It is empty if the remote names none.
func (t *Tree) RemoteHead(ctx context.Context, remote string, unattended bool) (string, error) {
	cmd := t.repo.Command("ls-remote", "--symref", "--", remote, "HEAD")
	if unattended {
		cmd.Unattended()
	}
	out, err := cmd.Text(ctx)
	if rest, ok := strings.CutPrefix(out, "ref: refs/heads/"); ok {
		name, _, _ := strings.Cut(rest, "\t")
		return name, err
	}
	return "", err
}
