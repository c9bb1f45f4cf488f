package journal

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// sideRefs is where fetched notes wait to be merged. It is outside refs/notes, so
// that a user's own notes refspec neither prunes nor shows them.
const sideRefs = "refs/session/remotes/"

// A Remote is a place that notes are fetched from or pushed to.
type Remote struct {
	Name string
	// PushURL is set where pushes go elsewhere than fetches. The notes there are
	// then the ones that a push builds on.
	PushURL string
	// Nth counts from 1 if PushURL is one of several, and pushes then go to it alone.
	Nth int
	// Unattended forbids prompts for credentials.
	Unattended bool
}

func (r Remote) sideRef() string {
	if r.Nth > 1 {
		return fmt.Sprintf("%s%s/url-%d/pushed", sideRefs, r.Name, r.Nth)
	}
	if r.PushURL != "" {
		return sideRefs + r.Name + "/pushed"
	}
	return sideRefs + r.Name + "/notes"
}

// A RemoteError is a failure to reach a remote, or its refusal.
type RemoteError struct {
	Remote string
	// Refused is true if the remote answered, and said no.
	Refused bool
	// Busy is true if other clones pushed first at every try.
	Busy   bool
	Reason string
}

func (e *RemoteError) Error() string {
	if e.Busy {
		return "other clones kept pushing their notes to " + e.Remote + " first"
	}
	if e.Refused {
		return fmt.Sprintf("%s refused the notes: %s", e.Remote, e.Reason)
	}
	return fmt.Sprintf("cannot reach %s: %s", e.Remote, e.Reason)
}

// TimedOut returns the failure of a remote that took too long.
func TimedOut(remote string) error { return &RemoteError{Remote: remote, Reason: "no answer in time"} }

func (r Remote) unreachable(err error) error {
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return &RemoteError{Remote: r.Name, Reason: failed.Reason()}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return TimedOut(r.Name)
	}
	return err
}

func (j *Journal) command(remote Remote, args ...string) *git.Command {
	cmd := j.repo.Command(args...)
	if remote.Unattended {
		cmd.Unattended()
	}
	return cmd
}

func (j *Journal) fetchCommand(remote Remote, refspec string, options ...string) *git.Command {
	source := remote.Name
	if remote.PushURL != "" {
		source = remote.PushURL
	}
	// --refmap= keeps a user's notes refspec from overwriting our ref, and
	// --no-filter keeps a partial clone from fetching each note by itself.
	args := append([]string{
		"fetch", "--quiet", "--refmap=", "--no-filter", "--no-tags", "--no-prune-tags", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph",
		"--negotiation-tip=" + sideRefs + "*", "--negotiation-tip=" + Ref + "*",
	}, options...)
	// In English, the warning about a tip that matches nothing can be told from a failure.
	return j.command(remote, append(args, "--", source, refspec)...).WithoutHooks().WithEnv("LANGUAGE=en")
}

// download updates the side ref, and returns the remote's tip.
func (j *Journal) download(ctx context.Context, remote Remote) (gitnotes.ID, error) {
	defer j.Doing("fetching the notes from " + remote.Name)()
	// With a pattern, a remote that has no notes is no error, and prunes the side ref.
	fetch := func() error { return j.fetchCommand(remote, "+"+Ref+"*:"+remote.sideRef()+"*", "--prune").Run(ctx) }
	err := fetch()
	if git.Exited(err, 1) { // it reached the remote, but the side ref is locked or has moved
		lock := filepath.Join(j.repo.CommonDir, filepath.FromSlash(remote.sideRef())+".lock")
		clearOrphanedLock(ctx, lock)
		err = fetch()
	}
	if err != nil {
		return "", remote.unreachable(err)
	}
	return j.store.Tip(ctx, remote.sideRef())
}

// push sends one refspec. It skips the pre-push hook, which is for code: a hook
// that rejects the branch must not hold back the notes.
func (j *Journal) push(ctx context.Context, remote Remote, refspec string, options ...string) error {
	defer j.Doing("pushing the notes to " + remote.Name)()
	args := append([]string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	destination := remote.Name
	if remote.Nth > 0 {
		destination = remote.PushURL
	}
	out, err := j.command(remote, append(args, "--", destination, refspec)...).
		WithConfig("remote." + remote.Name + ".mirror=false").Text(ctx)
	if reason, refused := git.PushRefusal(out); err != nil && refused {
		return &RemoteError{Remote: remote.Name, Refused: true, Reason: git.WithRemoteWords(reason, err)}
	}
	if reason, forbidden := git.Forbidden(err); forbidden {
		return &RemoteError{Remote: remote.Name, Refused: true, Reason: reason}
	}
	return remote.unreachable(err)
}

// setSideRef records what a push has made of the remote.
func (j *Journal) setSideRef(ctx context.Context, remote Remote, old, next gitnotes.ID) {
	// If this fails, another process has fetched something newer, or the next fetch will.
	_ = j.store.Swap(ctx, remote.sideRef(), old, next)
}

func (j *Journal) listSideRefs(ctx context.Context) ([]string, error) {
	out, err := j.repo.Command("for-each-ref", "--format=%(refname)", sideRefs).Text(ctx)
	return strings.Fields(out), err
}
