package finish

import (
	"context"
	"reflect"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// leaveWork takes a snapshot of the work that stays uncommitted, pushes it if it is to be
// carried, and finds the earlier carries that have served.
func (e *ending) leaveWork(ctx context.Context) (problems []report.Line, err error) {
	state := e.current.State
	if e.plan.fate == undecided && len(state.Carried) == 0 {
		return nil, nil
	}
	snapshots, err := snapshot.Open(ctx, e.w)
	if err != nil {
		return nil, err
	}
	defer snapshots.Close()
	var inHead task.Files
	switch e.plan.fate {
	case kept:
		_, _, err = snapshots.Take(ctx, state.Name, e.plan.work)
	case carried:
		problems, err = e.carry(ctx, snapshots)
	case committed:
		savePoints := slices.DeleteFunc(snapshots.Of(state.Name), func(m *vault.Manifest) bool { return m.Why != vault.Saved || e.w.Tree.IsOtherWorktree(m.Worktree) })
		err = snapshots.Settle(savePoints...)
		inHead = e.current.Code
	case undecided:
		inHead = e.current.Code
	}
	if e.plan.push().SendsNotes {
		e.served = snapshots.ObsoleteCarries(ctx, state, inHead, e.carriedAs != "")
	}
	return problems, err
}

func (e *ending) carry(ctx context.Context, snapshots *snapshot.Store) (problems []report.Line, err error) {
	saved, left, err := snapshots.Take(ctx, e.current.State.Name, e.plan.work)
	if len(left) > 0 {
		problems = append(problems, report.Warn("carry", "not carried: %s", snapshot.Describe(left)).
			Hint("commit or ignore them"))
	}
	if err != nil || saved == nil {
		return problems, err
	}
	to := remote.ForPush(e.w, e.plan.target.Notes)
	end := e.current.State.End
	isSame := slices.Contains(e.current.State.Carried, end) && end.Commit == e.w.Position.Head && end.End.Fingerprint == e.current.Code.Fingerprint(nil, nil)
	if isSame && e.w.Journal.StillCarries(ctx, to, end.End.Carried) {
		e.carriedAs = end.End.Carried
	} else if e.carriedAs, err = snapshots.Carry(ctx, to, saved); err != nil {
		e.carriedAs = ""
		problems = append(problems, report.Warn("carry", "the work was not carried: %v", err).
			Hint(e.again()+"; or, if the remote takes only branches: git session end --commit"))
	}
	return problems, nil
}

// recordEnd says what became of the handoff, closes the session, and returns the
// carried snapshots that have served.
func (e *ending) recordEnd(ctx context.Context) (served []string, err error) {
	state := e.current.State
	end := e.endRecord()
	if old := state.End; old != nil && old.Commit == e.w.Position.Head {
		end.End.Committed = old.End.Committed
		if reflect.DeepEqual(old.End, end.End) {
			return nil, nil
		}
	}
	for _, earlier := range e.served {
		end.Supersedes = append(end.Supersedes, earlier.ID)
		served = append(served, earlier.End.Carried)
	}
	err = e.report.Include(e.w.Update(ctx, e.current, func(tx *workspace.Tx) error {
		tx.Session.Closed = true
		if tx.Session.IsOf(e.w.Env) {
			tx.Session.View.Handoff = state.Handoffs.Latest().Clock
		}
		return tx.Add(end)
	}))
	return slices.DeleteFunc(served, func(commit string) bool { return commit == e.carriedAs }), err
}

func (e *ending) endRecord() record.Record {
	latest := e.current.State.Handoffs.Latest()
	end := record.Record{
		Kind:    record.KindEnd,
		Session: latest.Session, // as in the commit's trailer
		Text:    "handed off; verify: " + e.verified.text,
	}
	end.Target = latest.ID
	end.Content = e.verified.fingerprint
	end.End = &record.End{
		Summary:     latest.Text,
		Next:        latest.Handoff.Next,
		Steps:       latest.Handoff.Steps,
		From:        latest.Commit,
		Verify:      string(e.verified.state),
		VerifyText:  e.verified.text,
		Fingerprint: e.current.Code.Fingerprint(nil, nil),
		Unverified:  string(e.request.Unverified),
		Committed:   e.filesCommitted,
		NoPush:      e.plan.limits.NoPush,
		BranchStays: !e.plan.push().SendsBranch,
		Machine:     e.w.Env.Machine,
		Worktree:    e.w.WorktreeID(),
		Carried:     e.carriedAs,
		Trail:       e.trailAs,
	}
	if e.plan.fate == kept || e.plan.fate == carried {
		end.Dirty = e.current.Code.WithBlobs(list.First(worktree.Paths(e.plan.work), record.MaxFiles))
	}
	return end
}
