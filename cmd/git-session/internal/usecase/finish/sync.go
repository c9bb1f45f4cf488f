package finish

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/rewrite"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// SyncRequest exchanges notes with a remote.
type SyncRequest struct {
	Remote string `arg:"" optional:"" help:"The remote. The default is session.remote, else where the branch is pushed."`
	DryRun bool   `help:"Fetch, and list what would be published."`
}

// Synced is the result of sync. After a dry run, Records is what would be sent.
type Synced struct {
	*report.Report
	journal.Traffic
}

// Sync fetches and merges notes, and pushes the union.
func Sync(ctx context.Context, w *workspace.Workspace, request SyncRequest) (*Synced, error) {
	remotes := w.Remotes()
	result := &Synced{Report: report.New()}
	switch {
	case !w.Policy().IsPrivate():
	case request.Remote != "" && request.Remote != remotes.Notes:
		return nil, remote.RefuseAsPrivate("nothing goes to " + request.Remote)
	case remotes.Notes == "":
		result.Add(report.Skip("sync", "this clone is private; the notes stay here").Hint(remote.OwnRemoteHint))
		return result, rewrite.Follow(ctx, w)
	}
	sources := remotes.NotesSources(w.Repo.Settings)
	if request.Remote != "" {
		sources = []string{request.Remote}
	}
	if len(sources) == 0 {
		result.Add(report.Skip("sync", "no remote; the notes stay in this clone"))
		return result, rewrite.Follow(ctx, w)
	}
	name := sources[0]
	if !remotes.IsNamed(name) {
		return nil, fault.Usage(fault.NotFound, "no remote is named %q", name).Hint("git remote -v")
	}
	for _, other := range sources[1:] {
		received, err := pull(ctx, w, remote.ForFetch(w, other))
		result.Received += received
		if err != nil {
			w.Env.Warn(err.Error())
		}
	}
	if request.DryRun {
		return result, previewSync(ctx, w, name, result)
	}
	if err := rewrite.FollowOnce(ctx, w, result.Received > 0); err != nil {
		return nil, err
	}
	if words := remote.FirstPushWords(w, name); words != "" && w.Env.Terminal != nil {
		w.Env.Tell("%s", words)
	}
	traffic, err := remote.SyncNotes(ctx, w, name)
	if err != nil {
		return nil, remote.Explain(err)
	}
	if err := askAboutBranches(ctx, w); err != nil {
		return nil, err
	}
	result.Received += traffic.Received
	result.Sent = traffic.Sent
	result.Add(report.OK("sync", "notes in step with %s: %d received, %d sent", name, result.Received, result.Sent))
	return result, nil
}

// askAboutBranches learns where the default branch is, and those that tasks were last handed
// off on, so that tasks can tell what became of them.
func askAboutBranches(ctx context.Context, w *workspace.Workspace) error {
	base, baseErr := w.DefaultBranch(ctx)
	records, err := w.Journal.OfKinds(ctx, record.KindHandoff, record.KindBind, record.KindGoal, record.KindClose)
	var branches []string
	isOver := make(map[string]bool)
	for _, r := range slices.Backward(records) {
		isOver[r.Task] = isOver[r.Task] || r.Kind == record.KindClose
		if !isOver[r.Task] && r.Branch != base && r.Branch != "" {
			branches = append(branches, r.Branch)
		}
	}
	if err := cmp.Or(baseErr, err); err != nil || len(branches) == 0 {
		return err
	}
	return remote.AskAbout(ctx, w, slices.Insert(branches, 0, cmp.Or(base, branches[0])))
}

func pull(ctx context.Context, w *workspace.Workspace, source journal.Remote) (received int, err error) {
	if err := w.Journal.Download(ctx, source); err != nil {
		return 0, err
	}
	return w.Journal.Merge(ctx, source)
}

func previewSync(ctx context.Context, w *workspace.Workspace, name string, result *Synced) error {
	received, err := pull(ctx, w, remote.ForPush(w, name))
	if err != nil {
		return remote.Explain(err)
	}
	records, commits, err := w.Journal.Unpublished(ctx, remote.ForPush(w, name))
	result.Received += received
	result.Records = entry.WholeList(records, w.Env.Now())
	result.Add(report.Skip("sync", "would publish %s to %s", text.Count(len(records), "record"), name))
	if len(commits) > 0 {
		result.Add(report.Skip("sync", "and the notes on %s, with any text that was added there by hand", text.List(commits)).
			Hint("git notes --ref session show COMMIT"))
	}
	return err
}
