package facts

import (
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

func addCode(ctx context.Context, w *workspace.Workspace, f *packet.Facts, code *worktree.Scan) (err error) {
	f.Code = code
	f.Uncommitted = worktree.Paths(code.WorkWithout(f.State.Outputs()))
	f.Verdicts = f.State.Verify(w.Checks(ctx, f.State), code)
	f.ChangedSince = make(map[string][]string)
	for i, v := range f.Verdicts {
		f.Verdicts[i].Command = w.Secrets().Mask(v.Command)
		if v.State != task.Outdated {
			continue
		}
		if f.ChangedSince[v.Run.ID], err = verify.ChangedSince(ctx, w, v, code); err != nil {
			return err
		}
	}
	f.Causes = make(map[string]string)
	for _, item := range f.State.Open(code) {
		if item.State(code) != task.Stale {
			continue
		}
		if f.Causes[item.Key], err = whyStale(ctx, w, item, code); err != nil {
			return err
		}
	}
	return nil
}

// whyStale names the first changed file, and the commit or edit that changed it.
func whyStale(ctx context.Context, w *workspace.Workspace, item *task.Item, code *worktree.Scan) (string, error) {
	done := item.Current()
	changed := task.Changed(done.Files, code)
	if len(changed) == 0 {
		return "the code has changed", nil
	}
	first := changed[0]
	why := first.Path + " changed"
	if code.Blob(first.Path) == "" {
		why = first.Path + " was deleted"
		if renamed := code.PathOf(first.Blob); renamed != "" {
			why = first.Path + " was renamed to " + renamed
		}
	}
	switch {
	case code.IsDirty(first.Path):
		why += " in an uncommitted edit"
	case slices.Contains(done.Dirty, first) && done.Commit == w.Position.Head:
		why = first.Path + " lacks the uncommitted edit that it was done with"
	default:
		commits, err := w.History().Between(ctx, done.Commit, w.Position.Head)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(commits, func(c task.Commit) bool { return slices.Contains(c.Files, first.Path) }); i >= 0 {
			why += fmt.Sprintf(" in %s, %q", record.Short(commits[i].ID), text.Shorten(commits[i].Subject, 60))
		}
	}
	if len(changed) > 1 {
		why += "; also " + text.List(record.Paths(changed[1:]))
	}
	return why, nil
}
