package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// gatherHistory adds what the commits say. A question that git cannot answer, as
// in a shallow clone, only leaves its fact out.
func (s *Session) gatherHistory(ctx context.Context, f *packet.Facts) {
	f.Recent, _ = s.commits().Recent(ctx, s.position.Head, recentCommits)
	f.Drift = s.drift(ctx, f.State)
	f.Base = s.base(ctx, f)
	f.Kept = slices.DeleteFunc(slices.Clone(f.State.Kept), func(end *record.Record) bool { return s.wasCommittedSince(ctx, end) })
	f.Report = s.unrecordedHandoff(ctx, f.State)
	if branch := f.State.HomeBranch(); branch != "" && branch != s.position.Branch && f.State.Closed == nil &&
		branch != s.named.renamedFrom && s.tree.BranchTip(ctx, branch, s.remotes().All) == "" {
		f.GoneBranch = branch
	}
	if f.State.IsEmpty() || f.State.Handoffs == nil {
		s.offerImport(ctx, f)
	}
}

// wasCommittedSince reports whether the author of an end has since committed every
// file that it left.
func (s *Session) wasCommittedSince(ctx context.Context, end *record.Record) bool {
	commits, _ := s.commits().Between(ctx, end.Commit, s.position.Head)
	return !slices.ContainsFunc(end.Dirty, func(left record.File) bool {
		return !slices.ContainsFunc(commits, func(c worktree.Commit) bool {
			return strings.HasPrefix(end.Author, c.Author+" <") && slices.Contains(c.Files, left.Path)
		})
	})
}

func (s *Session) drift(ctx context.Context, state *task.State) packet.Drift {
	history, head := s.commits(), s.position.Head
	var d packet.Drift
	switch {
	case len(state.Handoffs) > 0:
		if d.Since = packet.HandoffCommit(state); d.Since != "" && !history.Contains(ctx, head, d.Since) {
			if d.Since = s.successor(ctx, state); d.Since == "" {
				return packet.Drift{NotInHead: true, Worktree: s.tree.CheckedOutAt(ctx, state.Handoffs.Latest().Branch)}
			}
		}
	case len(state.Records) > 0:
		d.Since = state.Records[0].Commit
	default:
		return d
	}
	d.Commits, _ = history.Between(ctx, d.Since, head)
	if d.Count = len(d.Commits); d.Count >= worktree.MaxListed {
		d.Count, _ = history.Count(ctx, d.Since, head)
	}
	isGenerated := s.generatedFiles(ctx)
	for i := range d.Commits {
		d.Commits[i].Files = slices.DeleteFunc(d.Commits[i].Files, isGenerated)
	}
	return d
}

// unrecordedHandoff returns what committed text says of a handoff of this task
// that the notes lack, or nil.
func (s *Session) unrecordedHandoff(ctx context.Context, state *task.State) *packet.Report {
	if block := s.readHandoffFile(ctx, state.Name).Block; block != nil && block.Task == state.Name {
		known := slices.ContainsFunc(state.Records, func(r *record.Record) bool {
			return strings.HasPrefix(r.ID, block.ID) || r.Kind == record.KindTombstone && strings.HasPrefix(r.Target, block.ID)
		})
		if latest := state.Handoffs.Latest(); known || latest != nil && s.journal.IsOwn(latest.ID) && state.End == nil {
			return nil
		}
		next := strings.TrimSuffix(block.Field("Next:"), "(not recorded)")
		return &packet.Report{From: s.handoffPath(ctx, state.Name), Summary: block.Field("Progress:"), Next: next, Verify: block.Field("Verify:")}
	}
	if len(state.Handoffs) > 0 || slices.ContainsFunc(state.Records, func(r *record.Record) bool { return r.Kind == record.KindTombstone }) {
		return nil
	}
	messages, _ := s.commits().Mentioning(ctx, s.position.Head, handoff.IDKey)
	for _, message := range messages {
		for _, t := range handoff.ParseTrailers(message.Text) {
			// With no notes there is no binding, so the branch's last commit names the task.
			if t.Task == state.Name || message.Commit == s.position.Head && state.Name == s.position.Branch && !s.hasRecords(ctx, t.Task) {
				subject, _, _ := strings.Cut(message.Text, "\n")
				return &packet.Report{From: "commit " + record.Short(message.Commit), Summary: subject, Next: t.Next, Verify: t.Verify}
			}
		}
	}
	return nil
}

// base compares the branch with the one that it is to be merged into. A stacked
// task is compared with its parent instead.
func (s *Session) base(ctx context.Context, f *packet.Facts) packet.Base {
	if len(f.Ancestors) > 0 {
		if branch := cmp.Or(f.Ancestors[0].State.HomeBranch(), f.State.Parent); branch != s.position.Branch && f.Ancestors[0].State.Closed == nil {
			return packet.Base{Name: branch}
		}
	}
	name, ref := s.tree.DefaultBranch(ctx, s.remotes().Fetch)
	if name == "" || name == s.position.Branch || s.position.Branch == "" {
		return packet.Base{}
	}
	base := packet.Base{Name: name}
	if f.State.IsEmpty() {
		return base
	}
	// The local branch may be ahead of the remote's, or behind it.
	var tip string
	for _, ref := range slices.Compact([]string{ref, "refs/heads/" + name}) {
		id, _ := s.repo.Ref(ctx, ref)
		if count, _ := s.commits().Count(ctx, s.position.Head, id); count > base.NewCommits {
			base.NewCommits, tip = count, id
			base.Ref = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
		}
	}
	if tip != "" {
		base.Conflicts, base.Certain = s.commits().Conflicts(ctx, s.position.Head, tip)
		base.Conflicts = slices.DeleteFunc(base.Conflicts, s.generatedFiles(ctx))
	}
	return base
}
