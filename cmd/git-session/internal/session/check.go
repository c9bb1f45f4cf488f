package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

const endHint = `git session end -m "where it stands" --next "what to do first"`

// Check returns the closing lines of end as they stand now. It uses no network,
// runs no check and records nothing.
func (s *Session) Check(ctx context.Context) (*Report, error) {
	s.beginSurvey(ctx)
	if err := s.Settings(ctx).Err(); err != nil {
		return nil, err
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	pushed, err := s.pushedLines(ctx, standingEnd(v.state, v.code, s.position.Head))
	return v.report.Add(s.closingLines(ctx, v.state, v.code)...).Add(pushed...), err
}

// standingEnd returns the latest end if the code is as it left it, since only
// then do the choices made in it still hold. Otherwise it returns nil.
func standingEnd(state *task.State, code *worktree.Scan, head string) *record.Record {
	end := state.End
	if end != nil && (end.End.Fingerprint == code.Fingerprint(nil, nil) || end.Commit == head && len(uncommittedWork(state, code)) == 0) {
		return end
	}
	return nil
}

// closingLines are all the lines of the closing check but those on pushing.
func (s *Session) closingLines(ctx context.Context, state *task.State, code *worktree.Scan) []Line {
	end := standingEnd(state, code, s.position.Head)
	var unverified string
	if end != nil {
		unverified = end.End.Unverified
	}
	if state.Closed != nil && state.Closed.Reason != "" {
		unverified = "the task is abandoned"
	}
	lines := append(s.verifyLines(ctx, state, code, unverified), workLogLine(state), s.handoffLine(ctx, state, end))
	if op := s.position.Operation; op != "" {
		return append(lines, warnLine("in-progress", packet.FinishOperation(op), "a %s is in progress", op))
	}
	return append(lines, s.commitLines(ctx, state, code, end)...)
}

func (s *Session) verifyLines(ctx context.Context, state *task.State, code *worktree.Scan, unverified string) []Line {
	verdicts := state.Verify(s.checks(ctx, state), code)
	shown := verdicts.Where(func(v task.Verdict) bool { return v.Configured })
	if unverified != "" && verdicts.State() != task.Pass {
		return []Line{skipLine("verify", "not verified, as you chose: %s (last known state: %s)", unverified, verdicts.State())}
	}
	if len(shown) == 0 { // a recorded result speaks only while it is current
		shown = verdicts.Deciding().Where(func(v task.Verdict) bool { return v.State != task.Stale })
	}
	if len(shown) == 0 && len(verdicts) > 0 {
		return []Line{line(Skip, "verify", "git session verify", "not verified: no check is configured here, and the recorded result is stale")}
	}
	if len(shown) == 0 {
		return []Line{line(Skip, "verify", `git session init --check "COMMAND"`, "not verified: no check is configured")}
	}
	var lines []Line
	for _, v := range shown {
		lines = append(lines, s.verifyLine(ctx, v, code))
	}
	return lines
}

func workLogLine(state *task.State) Line {
	count := 0
	for _, r := range state.Records {
		if r.Kind.IsWork() || r.Kind == record.KindVerify || r.Kind == record.KindHandoff || r.Kind == record.KindPause {
			count++
		}
	}
	if count == 0 {
		return warnLine("log", `git session note "what was done"`, "work log: nothing is recorded for %s", state.Name)
	}
	return okLine("log", "work log: %s", text.Count(count, "record"))
}

func (s *Session) handoffLine(ctx context.Context, state *task.State, end *record.Record) Line {
	const step = "handoff"
	latest, path := state.Handoffs.Latest(), s.handoffPath(ctx, state.Name)
	block := s.readHandoffFile(ctx, state.Name).Block
	switch {
	case state.Closed != nil:
		return okLine(step, "%s is closed, and needs no handoff", state.Name)
	case latest == nil:
		return warnLine(step, endHint, "no handoff yet, Next: missing")
	case state.End == nil:
		return warnLine(step, "git session end", "the last end did not finish; its summary and Next are saved")
	case len(state.SinceHandoff) > 0:
		return warnLine(step, endHint, "the handoff is older than %s", text.Count(len(state.SinceHandoff), "record"))
	case end == nil && state.End.Commit != s.position.Head:
		return warnLine(step, endHint, "the code has changed since the handoff")
	case len(latest.Handoff.Next) == 0:
		return warnLine(step, `git session end --next "what to do first"`, "%s written, Next: missing", path)
	case text.Loose(latest.Handoff.Next[0]) == text.Loose(latest.Text):
		return warnLine(step, `git session end --next "what to do first"`, "%s written, but Next: only repeats the summary", path)
	case block != nil && strings.HasPrefix(latest.ID, block.ID):
		return okLine(step, "%s written, Next: present", path)
	case !s.isHandoffCommitted(ctx, path):
		return okLine(step, "handoff recorded, Next: present")
	}
	return warnLine(step, "git session end", "%s does not hold the latest handoff", path)
}

func (s *Session) commitLines(ctx context.Context, state *task.State, code *worktree.Scan, end *record.Record) []Line {
	const step = "commit"
	var lines []Line
	work := worktree.Paths(uncommittedWork(state, code))
	if path := s.handoffPath(ctx, state.Name); len(work) == 0 && s.Settings(ctx).CommitHandoff && state.End == nil && len(state.Handoffs) > 0 &&
		slices.Contains(worktree.Paths(code.Changes), path) {
		work = []string{path}
	}
	kept := end != nil && len(end.Dirty) > 0
	if end != nil && end.End.Committed > 0 && end.Commit == s.position.Head && (kept || len(work) == 0) {
		lines = append(lines, okLine(step, "%s committed (%s)", text.Count(end.End.Committed, "file"), record.Short(end.Commit)))
	} else if len(work) == 0 {
		lines = append(lines, okLine(step, "nothing to commit"))
	}
	count := text.Count(len(work), "file")
	switch {
	case len(work) == 0:
	case kept && end.End.Carried != "":
		lines = append(lines, skipLine(step, "%s left uncommitted, and carried for git session start --restore", count))
	case kept:
		lines = append(lines, skipLine(step, "%s left uncommitted, as you chose (--keep)", count))
	default:
		lines = append(lines, warnLine(step, "git session end --commit, --keep or --carry", "%s uncommitted: %s", count, text.List(work)))
	}
	if outputs := slices.DeleteFunc(worktree.Paths(code.Work), func(path string) bool { return slices.Contains(work, path) }); len(outputs) > 0 {
		lines = append(lines, line(Skip, step, "git add them, or list them in .gitignore", "not committed, since a check made them: %s", text.List(outputs)))
	}
	return lines
}

func (s *Session) isPushed(ctx context.Context) bool {
	if s.position.Branch == "" {
		return s.tree.IsPublished(ctx, s.position.Head)
	}
	if tip, _ := s.repo.Ref(ctx, s.pushedRef()); tip != "" {
		return s.commits().Contains(ctx, tip, s.position.Head)
	}
	known, _ := local.Load[contact](s.clone, contactFile)
	return known.Pushed == s.pushedRef()+" "+s.position.Head
}

// pushedLines judges from what this clone last saw of its remote. End may be nil.
func (s *Session) pushedLines(ctx context.Context, end *record.Record) ([]Line, error) {
	plan := s.planPush(ctx, end != nil && end.End.NoPush, end != nil && end.End.Unverified != "")
	remotes, lines := s.remotes(), plan.skipped
	if plan.branch {
		name := cmp.Or(s.position.Branch, "HEAD")
		if s.isPushed(ctx) {
			lines = append(lines, okLine("push", "%s pushed to %s", name, remotes.Push))
		} else {
			lines = append(lines, warnLine("push", "git session end", "%s is not pushed to %s", name, remotes.Push))
		}
	}
	if !plan.notes {
		return lines, nil
	}
	ahead, err := s.journal.IsAhead(ctx, s.pushRemote(remotes.Notes))
	if ahead {
		return append(lines, warnLine("notes", "git session sync", "notes are not pushed to %s", remotes.Notes)), err
	}
	return s.joinPushLines(append(lines, okLine("notes", "notes pushed to %s", remotes.Notes))), err
}
