package resume

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/vault"
	"git-session/cmd/git-session/internal/workspace"
)

// RestoreRequest brings back uncommitted work.
type RestoreRequest struct {
	ID   string `arg:"" optional:"" help:"A snapshot's id. The default is the work that was last carried, discarded or saved for the task."`
	List bool   `xor:"action" help:"Show the snapshots."`
	Drop bool   `xor:"action" help:"Delete the snapshot for good."`
}

const (
	restoreStep = "restore"
	listHint    = "git session restore --list"
)

// An offer is work that can be restored: a snapshot in this clone, a carry on the remote, or both.
type offer struct {
	snapshot *vault.Manifest
	carry    *record.Record
}

func (o offer) id() string {
	if o.snapshot != nil {
		return o.snapshot.ID
	}
	return record.Short(o.carry.End.Carried)
}

// A restorer is one run of restore.
type restorer struct {
	w         *workspace.Workspace
	snapshots *snapshot.Store
	state     *task.State
	// offers has the carries that are not here yet, and then the snapshots, the newest first.
	offers []offer
}

// Restore applies, lists or drops snapshots.
func Restore(ctx context.Context, w *workspace.Workspace, request RestoreRequest) (*report.Report, error) {
	return restore(ctx, w, request, false)
}

// restore passes over the newest discard if afterDiscard says that this command made it.
func restore(ctx context.Context, w *workspace.Workspace, request RestoreRequest, afterDiscard bool) (*report.Report, error) {
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	snapshots, err := snapshot.Open(ctx, w)
	if err != nil {
		return nil, err
	}
	defer snapshots.Close()
	snapshots.AdoptPatches(ctx)
	r := &restorer{w: w, snapshots: snapshots, state: state, offers: offersOf(state, snapshots.List())}
	switch {
	case request.List:
		return r.list(), nil
	case request.ID == "" && !request.Drop:
		conversations := carry.Restore(ctx, w, state)
		if len(conversations) > 0 && len(r.candidates(afterDiscard)) == 0 {
			return report.New(conversations...), nil
		}
		result, err := r.applyLatest(ctx, afterDiscard)
		if err != nil {
			return nil, err
		}
		return result.Add(conversations...), nil
	}
	named := slices.DeleteFunc(slices.Clone(r.offers), func(o offer) bool { return len(request.ID) < 4 || !strings.HasPrefix(o.id(), request.ID) })
	switch {
	case len(named) != 1:
		return nil, fault.Usage(fault.NotFound, "%q is not the id of one snapshot", request.ID).Hint(listHint)
	case request.Drop:
		return r.drop(ctx, named[0])
	}
	result, _, err := r.apply(ctx, named[0])
	return result, err
}

func offersOf(state *task.State, snapshots []*vault.Manifest) (offers []offer) {
	for _, m := range snapshots {
		offers = append(offers, offer{snapshot: m})
	}
	for _, end := range state.Carried {
		if i := slices.IndexFunc(offers, func(o offer) bool { return o.snapshot != nil && o.snapshot.Carry == end.End.Carried }); i >= 0 {
			offers[i].carry = end
		} else {
			offers = slices.Insert(offers, 0, offer{carry: end})
		}
	}
	return offers
}

func (r *restorer) list() *report.Report {
	result := report.New()
	for _, o := range r.offers {
		m := o.snapshot
		if m == nil {
			result.Add(report.OK(restoreStep, "%s  carried from %s %s: %s", o.id(), o.carry.End.Machine, text.Ago(o.carry.At, r.w.Env.Now()), text.List(record.Paths(o.carry.Dirty))))
			continue
		}
		line := report.OK(restoreStep, "%s  %s %s: %s", m.ID, m.Why, text.Ago(m.At, r.w.Env.Now()), text.List(m.Paths()))
		if m.Owner != vault.Owner(r.state.Name) {
			line.Text += " (another task's)"
		}
		result.Add(line)
	}
	if len(r.offers) == 0 {
		result.Add(report.Skip(restoreStep, "there is no snapshot"))
	}
	return result
}

func (r *restorer) drop(ctx context.Context, o offer) (*report.Report, error) {
	var err error
	if o.carry != nil {
		err = snapshot.Release(ctx, r.w, o.carry)
	}
	if o.snapshot != nil && err == nil {
		err = r.snapshots.Drop(o.snapshot)
	}
	return report.New(report.OK(restoreStep, "snapshot %s is dropped", o.id())), err
}

// candidates returns what a plain restore may mean, the likeliest first: waiting carries,
// unless a discard is newer, and then the task's discards and its latest save point.
func (r *restorer) candidates(afterDiscard bool) []offer {
	var carries, own []offer
	hasSavePoint := false
	for _, o := range r.offers {
		switch m := o.snapshot; {
		case o.carry != nil && !r.state.HoldsCarried(o.carry, r.w.WorktreeID()):
			carries = append(carries, o)
		case m == nil || m.Owner != vault.Owner(r.state.Name):
		case m.Why == vault.Saved && r.w.Tree.IsOtherWorktree(m.Worktree): // its files are still there
		case m.Why == vault.Discarded && afterDiscard:
			afterDiscard = false
		case m.Why == vault.Saved && !hasSavePoint && !m.Settled, m.Why == vault.Discarded && !m.Settled, o.carry != nil:
			hasSavePoint = hasSavePoint || m.Why == vault.Saved
			own = append(own, o)
		}
	}
	slices.SortStableFunc(carries, func(a, b offer) int { return record.Compare(b.carry, a.carry) })
	if len(own) > 0 && len(carries) > 0 && own[0].snapshot.Why == vault.Discarded && !own[0].snapshot.At.Before(carries[0].carry.At) {
		return slices.Concat(own[:1], carries, own[1:])
	}
	return append(carries, own...)
}

func (r *restorer) applyLatest(ctx context.Context, afterDiscard bool) (result *report.Report, err error) {
	result = report.New(report.Skip(restoreStep, "nothing to restore for %s", r.state.Name).Hint(listHint))
	for _, o := range r.candidates(afterDiscard) {
		var isCommitted bool
		result, isCommitted, err = r.apply(ctx, o)
		if err != nil || !isCommitted {
			break
		}
	}
	return result, err
}

func (r *restorer) apply(ctx context.Context, o offer) (result *report.Report, wasCommitted bool, err error) {
	if o.carry != nil {
		if o.snapshot, err = r.snapshots.Fetch(ctx, o.carry); err != nil {
			return nil, false, err
		}
	}
	restored, err := r.snapshots.Restore(ctx, o.snapshot)
	isWhole := err == nil && len(restored.Skipped) == 0 // else it stays on offer
	if isWhole && o.snapshot.Why != vault.Saved {
		err = r.snapshots.Settle(o.snapshot)
	}
	if isWhole && err == nil && o.carry != nil && !r.state.HoldsCarried(o.carry, r.w.WorktreeID()) {
		_, err = r.w.WriteOne(ctx, record.Record{
			Kind: record.KindRestore,
			Key:  r.w.WorktreeID(),
			Text: "carried work restored on " + r.w.Env.Machine,
			Body: record.Body{Target: o.carry.ID},
		})
	}
	return report.New(restoredLines(restored, o.id())...), restored.IsCommitted && len(restored.Paths) == 0, err
}

func restoredLines(restored snapshot.Restored, id string) []report.Line {
	lines := []report.Line{report.OK(restoreStep, "restored %s: %s", text.Count(len(restored.Paths), "file"), text.List(restored.Paths))}
	switch {
	case len(restored.Paths) > 0:
	case len(restored.Skipped) > 0:
		lines = nil
	default:
		lines[0] = report.OK(restoreStep, "the work to restore is here already")
	}
	if len(restored.Unstaged) > 0 {
		lines = append(lines, report.Skip(restoreStep, "what was staged of %s no longer fits HEAD, and stays in snapshot %s", text.List(restored.Unstaged), id))
	}
	if len(restored.Unmerged) > 0 {
		lines = append(lines, report.Skip(restoreStep, "the work was made on commits that this clone lacks, so nothing was merged into %s: git diff shows all that differs from HEAD",
			text.List(restored.Unmerged)))
	}
	if len(restored.Conflicts) > 0 {
		lines = append(lines, report.Warn(restoreStep, "the work conflicts with later commits in %s", text.List(restored.Conflicts)).
			Hint("resolve what git diff shows, then git add the files"))
	}
	if len(restored.Skipped) > 0 {
		lines = append(lines, report.Warn(restoreStep, "not restored: %s", snapshot.Describe(restored.Skipped)).
			Hint("fix that, then git session restore "+id+"; or give up on it: git session restore --drop "+id))
	}
	return lines
}

// restoreFirst is restore as a step of start, whose own output is the packet.
func restoreFirst(ctx context.Context, w *workspace.Workspace, afterDiscard bool) error {
	result, err := restore(ctx, w, RestoreRequest{}, afterDiscard)
	if err != nil {
		return err
	}
	for _, line := range result.Lines {
		if line.Status == report.StatusWarn && err == nil {
			err = fault.Refused("does-not-apply", "%s", line.Text).Hint("%s", line.Fix)
		} else {
			w.Env.Tell("%s", line.Text)
		}
	}
	return err
}
