package session

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// A pushPlan says what is to be pushed, and why the rest is not.
type pushPlan struct {
	branch, notes bool
	skipped       []Line
}

func (s *Session) planPush(ctx context.Context, noPush, unverified bool) pushPlan {
	const step = "push"
	remotes, setting := s.remotes(), s.Settings(ctx).Push
	switch {
	case remotes.Notes == "" && len(remotes.All) > 1:
		return pushPlan{skipped: []Line{warnLine(step, "git config remote.pushDefault "+text.Quote(remotes.All[0]), "not pushed: there are several remotes, and none is chosen")}}
	case remotes.Notes == "":
		return pushPlan{skipped: []Line{skipLine(step, "not pushed: no remote")}}
	case noPush:
		return pushPlan{skipped: []Line{skipLine(step, "not pushed, as you chose (--no-push)")}}
	case setting == config.PushNone:
		return pushPlan{skipped: []Line{skipLine(step, "not pushed: session.push is none")}}
	case setting == config.PushNotes:
		return pushPlan{notes: true, skipped: []Line{skipLine(step, "branch not pushed: session.push is notes")}}
	case remotes.Push == "" || s.position.Head == "":
		return pushPlan{notes: true, skipped: []Line{skipLine(step, "branch not pushed: it has no remote or no commit")}}
	}
	if name, _ := s.tree.DefaultBranch(ctx, remotes.Push); unverified && name == s.remoteBranch() {
		return pushPlan{notes: true, skipped: []Line{skipLine(step, "%s not pushed: unverified work never goes to the default branch", name)}}
	}
	return pushPlan{branch: true, notes: true}
}

func (e *ending) pushPlan(ctx context.Context) pushPlan {
	return e.planPush(ctx, e.request.NoPush, e.request.Unverified != "" || e.state.Closed != nil && e.verdicts(ctx).State() != task.Pass)
}

// remoteBranch is the branch's own name, so that one which tracks main is not
// pushed to main, unless push.default asks for just that.
func (s *Session) remoteBranch() string {
	remote, merge, tracking := s.trackingRef()
	if mode := s.repo.Settings.Get("push.default"); (mode == "upstream" || mode == "tracking") && tracking != "" && remote == s.remotes().Push {
		return strings.TrimPrefix(merge, "refs/heads/")
	}
	return s.position.Branch
}

// pushedRef is the tracking ref of the place that the branch is pushed to.
func (s *Session) pushedRef() string {
	return "refs/remotes/" + s.remotes().Push + "/" + s.remoteBranch()
}

func (e *ending) confirmPush(ctx context.Context) error {
	plan := e.pushPlan(ctx)
	if e.env.Terminal == nil || !plan.notes {
		return nil
	}
	question := "Push the notes to " + e.remotes().Notes + "?"
	if plan.branch {
		question = "Push " + e.position.Branch + " and the notes to " + e.remotes().Push + "?"
	}
	if block := e.readHandoffFile(ctx, e.state.Name).Block; block != nil {
		question = "\n" + block.Body + "\n\n" + question
	}
	confirmed, err := e.env.Terminal.Confirm(ctx, question)
	if e.request.NoPush = !confirmed; !confirmed && e.choice == workCarry {
		e.choice = workKeep
	}
	return err
}

// leaveWork takes a snapshot of the work that stays uncommitted, and pushes it if
// it is to be carried.
func (e *ending) leaveWork(ctx context.Context) (problems []Line, err error) {
	if e.choice != workKeep && e.choice != workCarry || len(e.work) == 0 {
		if e.committed > 0 && len(e.work) > 0 {
			e.tree.ClearSnapshots(snapshotOwner(e.state.Name))
		}
		return nil, nil
	}
	patch, left, err := e.snapshot(ctx, e.state.Name, e.work)
	if err != nil || e.choice == workKeep {
		return nil, err
	}
	if len(left) > 0 {
		problems = append(problems, warnLine("carry", "commit or ignore them", "not carried, as nested repositories or over %d MiB: %s", worktree.MaxSnapshotFile>>20, text.List(left)))
	}
	if end := e.state.End; end != nil && end.End.Carried != "" && end.Commit == e.position.Head && end.End.Fingerprint == e.code.Fingerprint(nil, nil) {
		e.carried = end.End.Carried
	} else if len(patch) > 0 {
		if e.carried, err = e.journal.Carry(ctx, e.pushRemote(e.remotes().Notes), patch); err != nil {
			e.carried, problems = "", append(problems, warnLine("carry", e.again(), "the work was not carried: %v", err))
		}
	}
	return problems, nil
}

// recordEnd says what became of the handoff, closes the session, and returns the
// carried snapshots that are no longer needed.
func (e *ending) recordEnd(ctx context.Context) (obsolete []string, err error) {
	latest := e.state.Handoffs.Latest()
	end := record.Record{Kind: record.KindEnd, Text: "handed off; verify: " + e.verified.text, Body: record.Body{Target: latest.ID, End: &record.End{
		Summary: latest.Text, Next: latest.Handoff.Next, Steps: latest.Handoff.Steps, From: latest.Commit,
		Verify: e.verified.state, VerifyText: e.verified.text, Fingerprint: e.code.Fingerprint(nil, nil), Unverified: string(e.request.Unverified),
		Committed: e.committed, NoPush: e.request.NoPush, Machine: e.env.Machine, Worktree: e.worktreeID(), Carried: e.carried,
	}}}
	if e.choice == workKeep || e.choice == workCarry {
		end.Dirty = asNow(limited(worktree.Paths(e.work), maxListedFiles), e.code)
	}
	if old := e.state.End; old != nil && old.Commit == e.position.Head {
		if end.End.Committed = old.End.Committed; reflect.DeepEqual(old.End, end.End) {
			return nil, nil
		}
	}
	// A snapshot has served once a worktree that has its work hands off again.
	for _, carried := range e.state.Carried {
		if e.state.HoldsCarried(carried, e.worktreeID()) && e.pushPlan(ctx).notes && (e.carried != "" || len(end.Dirty) == 0) {
			end.Supersedes, obsolete = append(end.Supersedes, carried.ID), append(obsolete, carried.End.Carried)
		}
	}
	err = e.record(ctx, func(d *draft) error {
		d.sitting.Closed = true
		end.Session = latest.Session // as in the commit's trailer
		return d.add(end)
	})
	return slices.DeleteFunc(obsolete, func(commit string) bool { return commit == e.carried }), err
}

// push sends the branch and the notes. Neither holds the other back.
func (e *ending) push(ctx context.Context, obsolete []string) []Line {
	plan := e.pushPlan(ctx)
	lines := plan.skipped
	if plan.branch {
		lines = append(lines, e.sendBranch(ctx))
	}
	if plan.notes {
		notes := e.sendNotes(ctx)
		if lines = append(lines, notes); notes.Status == OK && lines[0].Status != Warn {
			e.dropCarried(ctx, obsolete)
		}
	}
	return e.joinPushLines(lines)
}

func (s *Session) dropCarried(ctx context.Context, commits []string) {
	for _, commit := range commits {
		if err := s.journal.DropCarried(ctx, s.pushRemote(s.remotes().Notes), commit); err != nil {
			s.env.Warn("a carried snapshot that is no longer needed stays on the remote: " + err.Error())
		}
	}
}

// joinPushLines makes one line of the usual case.
func (s *Session) joinPushLines(lines []Line) []Line {
	if remotes := s.remotes(); len(lines) == 2 && lines[0].Status == OK && lines[1].Status == OK && remotes.Push == remotes.Notes && s.position.Branch != "" {
		return []Line{okLine("push", "%s and notes pushed to %s", s.position.Branch, remotes.Push)}
	}
	return lines
}

func (e *ending) sendBranch(ctx context.Context) Line {
	const step = "push"
	branch, remote := e.position.Branch, e.remotes().Push
	if branch == "" {
		return warnLine(step, "git switch -c BRANCH, then git session end --task "+text.Quote(e.state.Name), "not pushed: HEAD is on no branch")
	}
	_, _, tracking := e.trackingRef()
	refusal, err := e.tree.Push(ctx, worktree.Push{Remote: remote, Branch: branch, RemoteBranch: e.remoteBranch(), SetUpstream: tracking == "", Unattended: e.env.Terminal == nil})
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return warnLine(step, "nothing is lost; try again with: "+e.again(), "%s not pushed to %s: %s", branch, remote, text.Shorten(failed.Reason(), 200))
	}
	switch {
	case err != nil:
		return warnLine(step, e.again(), "%s not pushed to %s: %v", branch, remote, err)
	case refusal == "fetch first" || refusal == "non-fast-forward": // --porcelain does not translate these
		if pushed, _ := e.repo.Ref(ctx, e.pushedRef()); refusal != "fetch first" && e.tree.WasAt(ctx, branch, pushed) {
			return warnLine(step, "git push --force-with-lease "+text.CommandLine([]string{remote, "HEAD:" + e.remoteBranch()}), "%s not pushed: it was rewritten, and end never forces", branch)
		}
		return warnLine(step, "git pull --rebase --autostash, then "+e.again(), "%s not pushed: %s has commits that it lacks", branch, remote)
	case refusal != "":
		return warnLine(step, "push it under another name: git push "+text.Quote(remote)+" HEAD:NEW-BRANCH", "%s refused %s: %s", remote, branch, refusal)
	}
	e.updateContact(func(c *contact) { c.Pushed = e.pushedRef() + " " + e.position.Head })
	return okLine(step, "%s pushed to %s", branch, remote)
}

func (e *ending) sendNotes(ctx context.Context) Line {
	const step = "notes"
	_, err := e.pushNotes(ctx, e.remotes().Notes)
	if failure, ok := errors.AsType[*journal.RemoteError](err); ok && failure.Refused {
		return warnLine(step, otherNotesRemote, "%v", err)
	} else if err != nil {
		return warnLine(step, "nothing is lost; later: git session sync", "notes not pushed: %v", err)
	}
	return okLine(step, "notes pushed to %s", e.remotes().Notes)
}
