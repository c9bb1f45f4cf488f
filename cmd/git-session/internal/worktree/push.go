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
}

// Push returns the reason if the remote refused, and an error if git failed
// before that.
func (t *Tree) Push(ctx context.Context, p Push) (refusal string, err error) {
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if p.SetUpstream {
		args = append(args, "--set-upstream")
	}
	cmd := t.repo.Command(append(args, "--", p.Remote, "refs/heads/"+p.Branch+":refs/heads/"+p.RemoteBranch)...).
		WithConfig("remote." + p.Remote + ".mirror=false")
	if p.Unattended {
		cmd.Unattended()
	}
	out, err := cmd.Text(ctx)
	if reason, refused := git.PushRefusal(out); refused {
		return reason, nil
	}
	return "", err
}

// RemoteTip asks a remote where a branch is, without moving any ref here: a
// fetch behind the user's back would disarm their "push --force-with-lease".
func (t *Tree) RemoteTip(ctx context.Context, remote, ref string) (string, error) {
	out, err := t.repo.Command("ls-remote", "--heads", "--", remote, ref).Unattended().Text(ctx)
	for line := range strings.SplitSeq(out, "\n") {
		if tip, ok := strings.CutSuffix(line, "\t"+ref); ok {
			return tip, err
		}
	}
	return "", err
}

// WasAt reports whether a branch's reflog holds a commit.
func (t *Tree) WasAt(ctx context.Context, branch, commit string) (bool, error) {
	out, err := t.repo.Command("rev-list", "--walk-reflogs", "refs/heads/"+branch, "--").Text(ctx)
	return commit != "" && strings.Contains(out, commit), err
}

// IsPublished reports whether any remote-tracking branch holds a commit.
func (t *Tree) IsPublished(ctx context.Context, commit string) (bool, error) {
	out, err := t.repo.Command("rev-list", "--max-count=1", commit, "--not", "--remotes", "--").Text(ctx)
	return err == nil && out == "", err
}
