package finish

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// A fate is what becomes of uncommitted work.
type fate string

const (
	undecided fate = ""
	committed fate = "commit"
	kept      fate = "keep"
	carried   fate = "carry"
)

// A situation is all that end's plan depends on.
type situation struct {
	current *workspace.Current
	// view has the provisional records too.
	view *task.View
	work []worktree.Change
	// due are the checks that have no pass to save them a run.
	due    []task.Check
	target remote.Target
	// commits are the user's since the last handoff. Edits are what was typed in its block,
	// or what that reports of a handoff which the notes lack.
	commits []task.Commit
	edits   []record.Record

	todos []task.CodeTodo
	// seen are the handoffs that a new one replaces.
	seen []string
	// isMerged says that the task is closed, and the default branch holds this one.
	isMerged bool
	worktree string
	isLocal  func(*record.Record) bool
}

func assess(ctx context.Context, w *workspace.Workspace) (s situation, err error) {
	s = situation{worktree: w.WorktreeID(), isLocal: w.Journal.IsLocal}
	if s.current, err = w.Current(ctx); err != nil {
		return s, err
	}
	if s.target, err = remote.TargetOf(ctx, w); err != nil {
		return s, err
	}
	if s.work, err = ownWork(ctx, w, s.current); err != nil {
		return s, err
	}
	state := s.current.State
	s.due = verify.Due(w, s.current, s.current.Checks, sessionToEnd(w, state))
	fuller, err := load.WithProvisional(ctx, w, state)
	if err != nil {
		return s, err
	}
	if s.view, err = load.Here(ctx, w, fuller, s.current.Code); err != nil {
		return s, err
	}
	// An edit that cannot be kept is reported when the file is written, once the summary is safe.
	if edits, err := handofffile.Edits(ctx, w, w.Settings().HandoffPath(state.Name), w.ReadHandoffFile(state.Name).Block); err == nil {
		s.edits = handofffile.Unrecorded(state, edits)
	}
	s.seen = seenHandoffs(w, state)
	if state.Closed != nil {
		if s.isMerged, err = branches.IsMergedHere(ctx, w, state); err != nil {
			return s, err
		}
	}
	return s, s.addTraces(ctx, w)
}

// addTraces adds what the repository tells of work that nobody has recorded here.
func (s *situation) addTraces(ctx context.Context, w *workspace.Workspace) error {
	state := s.current.State
	s.edits = append(s.edits, load.Unrecorded(w, state)...)
	drift, err := load.Drift(ctx, w, state)
	if err != nil {
		return err
	}
	if s.commits, err = load.OwnCommits(ctx, w, state, drift, s.current.Code.Status); err != nil {
		return err
	}
	s.todos, err = load.AddedTodos(ctx, w, s.work)
	return err
}

// sessionToEnd returns the open session, or the one that an end has just closed: repeating
// an end whose push failed runs no check again.
func sessionToEnd(w *workspace.Workspace, state *task.State) string {
	if latest := w.LoadSession(); state.End != nil && state.End.Session == latest.ID && !latest.IsIdle(w.Env.Now()) {
		return latest.ID
	}
	return w.SessionID()
}

// A plan is what end will do. The dry run prints it, and the real run carries it out.
type plan struct {
	// onlyPublishes is for a closed task about which nothing new is said.
	onlyPublishes bool
	// closes says that the task is closed once it is verified and committed.
	closes bool
	// edits are recorded before the handoff, which is nil if the latest one stands.
	edits   []record.Record
	handoff *record.Record
	// seen are the handoffs that it supersedes.
	seen []string
	// isDraft says that the user has not seen all of the handoff's words.
	isDraft bool
	// coversTrail says that someone has told of the work. A bare draft knows less than the trail.
	coversTrail bool
	// interrupted is the git operation that stops end once the handoff is recorded.
	interrupted string
	work        []worktree.Change
	fate        fate
	// isFateImplied says that no flag or answer chose the fate.
	isFateImplied bool
	// checks are those to run, and saved those that have passed already.
	checks, saved []task.Check
	target        remote.Target
	limits        remote.Limits
}

func makePlan(s situation, request EndRequest) plan {
	state := s.current.State
	p := plan{work: s.work, target: s.target}
	p.limits = remote.Limits{NoPush: request.NoPush, Unverified: request.Unverified != ""}
	hasNothingNew := request.isBare()
	if request.Done {
		hasNothingNew = !state.IsAbandoned() && s.current.Verdicts().Gate().Suffices()
	}
	if state.Closed != nil && hasNothingNew && len(p.work) == 0 {
		p.onlyPublishes = true
		p.limits.Merged = s.isMerged
		p.limits.Unverified = p.limits.Unverified || isClosedUnproven(s.current)
		return p
	}
	d := newDrafter(s)
	if handoff, isNew := d.draft(request); isNew || state.Closed != nil {
		p.handoff = &handoff
		isComplete := request.Summary != "" && len(request.Next) > 0
		p.isDraft = d.continued() == nil && !isComplete && !request.Done
	}
	p.closes = request.Done
	p.coversTrail = request.Summary != "" || d.progress() != ""
	p.edits = s.edits
	p.seen = s.seen
	p.interrupted = s.target.Operation
	if len(p.work) > 0 {
		p.fate = cmp.Or(request.fate(), impliedFate(s, p.work))
		if s.target.Policy.IsJujutsu && p.fate != carried {
			p.fate = kept
		}
		if p.closes && p.fate != committed && !s.target.Policy.IsJujutsu {
			p.fate = undecided
		}
		p.isFateImplied = p.fate != request.fate()
	}
	p.chooseChecks(s.current, s.due, request)
	return p
}

func (p *plan) chooseChecks(c *workspace.Current, due []task.Check, request EndRequest) {
	if request.Unverified != "" {
		return
	}
	p.checks = due
	p.saved = slices.DeleteFunc(slices.Clone(c.Checks), func(check task.Check) bool {
		return slices.ContainsFunc(due, func(other task.Check) bool { return other.Name == check.Name })
	})
}

func (p plan) push() remote.Plan { return p.target.Plan(p.limits) }

// isClosedUnproven reports whether the task is closed on content that would not let
// it close as done, as an abandoned one may be.
func isClosedUnproven(c *workspace.Current) bool {
	return c.State.Closed != nil && !c.Verdicts().Gate().Suffices()
}

// impliedFate reads a choice that the user has already made: by staging everything,
// or in an earlier run on the same content.
func impliedFate(s situation, work []worktree.Change) fate {
	end := s.current.State.End
	switch {
	case !slices.ContainsFunc(work, func(c worktree.Change) bool { return c.Unstaged }):
		return committed
	case end == nil || len(end.Dirty) == 0 || end.End.Worktree != s.worktree || end.End.Fingerprint != s.current.Code.Fingerprint(nil, nil):
		return undecided
	case end.End.Carried != "":
		return carried
	}
	return kept
}

func (p plan) describeWork() string {
	return text.Count(len(p.work), "uncommitted file") + " (" + text.List(worktree.Paths(p.work)) + ")"
}

// admitWork refuses work that has no fate, or cannot have the one chosen. We never choose.
func (p plan) admitWork(ctx context.Context, w *workspace.Workspace) error {
	switch {
	case len(p.work) == 0:
	case p.fate == undecided && p.closes:
		return fault.Refused("choice-needed", "a finished task cannot leave %s", p.describeWork()).Hint("git session end --done --commit")
	case p.fate == undecided:
		return fault.Refused("choice-needed", "a choice is needed for %s", p.describeWork()).
			Hint("git session end --commit to commit it, --keep to leave it here, or --carry to take it to another clone")
	case p.fate == carried && p.target.Policy.IsPrivate() && p.target.Notes == "":
		return remote.RefuseAsPrivate("no work is carried")
	case p.fate == carried && !p.push().SendsNotes:
		return fault.Usage("no-remote", "--carry needs a remote that notes are pushed to").Hint("git session end --keep")
	case p.fate == committed:
		if p.isFateImplied {
			w.Env.Tell("Staged files to be committed: %s", text.List(worktree.Paths(p.work)))
		}
		return snapshot.Review(ctx, w, p.work, snapshot.ToCommit)
	case p.fate == carried:
		return snapshot.Review(ctx, w, p.work, snapshot.ToCarry)
	}
	return nil
}

// records returns what the plan adds to a task before anything can fail.
func (p plan) records(state *task.State) []record.Record {
	records := slices.Clone(p.edits)
	if p.handoff == nil {
		return records
	}
	if state.Closed != nil {
		records = append(records, task.Reopened())
	}
	handoff := *p.handoff
	handoff.Supersedes = slices.DeleteFunc(state.Handoffs.IDs(), func(id string) bool { return !slices.Contains(p.seen, id) })
	return append(records, handoff)
}

// contentToCommit returns the files that the handoff's commit will hold.
func (p plan) contentToCommit(ctx context.Context, w *workspace.Workspace, c *workspace.Current) (*worktree.Files, error) {
	if p.fate == committed || len(p.work) == 0 {
		return c.Code.AsCommitted(), nil
	}
	return w.Tree.CommitContent(ctx, w.Position.Head)
}

// maskedGate returns the gate with commands that can be shown.
func maskedGate(w *workspace.Workspace, verdicts task.Verdicts) task.Gate {
	for i, v := range verdicts {
		verdicts[i].Command = w.MaskCommand(v.Command)
	}
	return verdicts.Gate()
}
