package session

import (
	"context"
	"errors"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
)

// SyncRequest exchanges notes with a remote.
type SyncRequest struct {
	Remote string `arg:"" optional:"" help:"The remote. The default is session.remote, else where the branch is pushed."`
	DryRun bool   `help:"Fetch, and list what would be published."`
}

// Synced is the result of sync. After a dry run, Records is what would be sent.
type Synced struct {
	*Report
	journal.Traffic
}

// Sync fetches and merges notes, and pushes the union.
func (s *Session) Sync(ctx context.Context, request SyncRequest) (*Synced, error) {
	remotes, result := s.remotes(), &Synced{Report: NewReport()}
	sources := remotes.NotesSources(s.repo.Settings)
	if request.Remote != "" {
		sources = []string{request.Remote}
	}
	if len(sources) == 0 {
		result.Add(skipLine("sync", "no remote; the notes stay in this clone"))
		return result, s.followRewrites(ctx)
	}
	name := sources[0]
	if !slices.Contains(remotes.All, name) {
		return nil, fault.Usage("not-found", "no remote is named %q", name).Hint("git remote -v")
	}
	for _, other := range sources[1:] {
		received, err := s.pull(ctx, s.fetchRemote(other))
		if result.Received += received; err != nil {
			s.env.Warn(err.Error())
		}
	}
	if request.DryRun {
		return result, s.previewSync(ctx, name, result)
	}
	if err := s.followRewritesOnce(ctx, result.Received > 0); err != nil {
		return nil, err
	}
	traffic, err := s.pushNotes(ctx, name)
	if err != nil {
		return nil, explainRemote(err)
	}
	result.Received, result.Sent = result.Received+traffic.Received, traffic.Sent
	result.Add(okLine("sync", "notes in step with %s: %d received, %d sent", name, result.Received, result.Sent))
	return result, nil
}

func (s *Session) pull(ctx context.Context, remote journal.Remote) (received int, err error) {
	if err := s.journal.Download(ctx, remote); err != nil {
		return 0, err
	}
	return s.journal.Merge(ctx, remote)
}

func (s *Session) previewSync(ctx context.Context, name string, result *Synced) error {
	received, err := s.pull(ctx, s.pushRemote(name))
	if err != nil {
		return explainRemote(err)
	}
	records, commits, err := s.journal.Unpublished(ctx, s.pushRemote(name))
	result.Received, result.Records = result.Received+received, packet.WholeEntries(records, s.env.Now())
	result.Add(skipLine("sync", "would publish %s to %s", text.Count(len(records), "record"), name))
	if len(commits) > 0 {
		result.Add(line(Skip, "sync", "git notes --ref session show COMMIT", "and the notes on %s, with any text that was added there by hand", text.List(commits)))
	}
	return err
}

func (s *Session) pushNotes(ctx context.Context, remote string) (journal.Traffic, error) {
	if !slices.Contains(s.remotes().All, remote) {
		return journal.Traffic{}, &journal.RemoteError{Remote: remote, Reason: "session.remote names no remote of this clone"}
	}
	traffic, err := s.journal.Sync(ctx, s.pushRemote(remote))
	if err == nil {
		s.updateContact(func(c *contact) { c.FetchedAt = s.env.Now() })
	}
	return traffic, err
}

const otherNotesRemote = "the records are safe in this clone; to keep them elsewhere: git config session.remote OTHER"

func explainRemote(err error) error {
	switch failure, ok := errors.AsType[*journal.RemoteError](err); {
	case !ok:
		return explainWrite(err)
	case failure.Refused:
		return fault.Refused("notes-refused", "%w", err).Hint(otherNotesRemote)
	}
	return fault.Environment("unreachable", "%w", err).Hint("nothing is lost; when it can be reached: git session sync")
}
