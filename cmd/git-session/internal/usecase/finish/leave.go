package finish

import (
	"context"
	"reflect"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/remote"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// leaveWork takes a snapshot of the work that stays uncommitted, and pushes it if it
// is to be carried.
func (e *ending) leaveWork(ctx context.Context) (problems []report.Line, err error) {
	state := e.current.State
	switch e.plan.fate {
	case undecided:
		return nil, nil
	case committed:
		if e.filesCommitted > 0 {
			e.w.Tree.ClearSnapshots(snapshot.Owner(state.Name))
		}
		return nil, nil
	}
	patch, left, err := snapshot.Take(ctx, e.w, state.Name, e.plan.work)
	if err != nil || e.plan.fate == kept {
		return nil, err
	}
	if len(left) > 0 {
		problems = append(problems, report.Warn("carry", "not carried, as nested repositories or over %d MiB: %s", worktree.MaxSnapshotFile>>20, text.List(left)).
			Hint("commit or ignore them"))
	}
	if end := state.End; end != nil && end.End.Carried != "" && end.Commit == e.w.Position.Head && end.End.Fingerprint == e.current.Code.Fingerprint(nil, nil) {
		e.carriedAs = end.End.Carried
	} else if len(patch) > 0 {
		commit, err := e.w.Journal.Carry(ctx, remote.ForPush(e.w, e.plan.target.Notes), patch)
		if err != nil {
			return append(problems, report.Warn("carry", "the work was not carried: %v", err).Hint(e.again())), nil
		}
		e.carriedAs = commit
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
	// A snapshot has served once a worktree that has its work hands off again.
	for _, earlier := range state.Carried {
		if state.HoldsCarried(earlier, end.End.Worktree) && e.plan.push().SendsNotes && (e.carriedAs != "" || len(end.Dirty) == 0) {
			end.Supersedes = append(end.Supersedes, earlier.ID)
			served = append(served, earlier.End.Carried)
		}
	}
	err = e.report.Include(e.w.Update(ctx, e.current, func(tx *workspace.Tx) error {
		tx.Session.Closed = true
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
		Machine:     e.w.Env.Machine,
		Worktree:    e.w.WorktreeID(),
		Carried:     e.carriedAs,
	}
	if e.plan.fate == kept || e.plan.fate == carried {
		end.Dirty = e.current.Code.Files(record.Limited(worktree.Paths(e.plan.work), record.MaxFiles))
	}
	return end
}
