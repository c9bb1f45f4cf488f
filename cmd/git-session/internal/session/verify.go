package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// VerifyRequest runs checks and records their results.
type VerifyRequest struct {
	Name  List[string] `arg:"" optional:"" json:"name,omitempty" help:"The checks to run. The default is all."`
	Force bool         `json:"force,omitempty" help:"Run a check even if it has passed on this code here."`
	// Command is an ad hoc check. Only the command line can give one.
	Command []string `kong:"-" json:"-"`
}

// Verified is the result of verify.
type Verified struct {
	*Report
	Verify packet.Verify `json:"verify"`
}

// Verify runs the checks that have no current pass from this clone.
func (s *Session) Verify(ctx context.Context, request VerifyRequest) (*Verified, error) {
	s.beginSurvey(ctx)
	if err := s.Settings(ctx).Err(); err != nil {
		return nil, err
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	checks, options, err := v.selectChecks(ctx, request)
	if err == nil {
		err = v.runAll(ctx, checks, options)
	}
	if err != nil {
		return nil, err
	}
	verdicts := v.verdicts(ctx)
	if len(request.Command) > 0 && len(verdicts) > 1 && verdicts[0].Configured {
		s.env.Hint("an ad hoc result does not stand in for the configured checks: git session verify")
	}
	return &Verified{v.report, packet.Verify{State: verdicts.State(), Claims: []packet.Entry{}, Checks: packet.Checks(verdicts, nil, s.env.Now())}}, nil
}

// runOptions say how checks are run.
type runOptions struct {
	force bool
	// argv runs the ad hoc check, which has no shell of its own.
	argv []string
}

func (v *taskView) selectChecks(ctx context.Context, request VerifyRequest) ([]task.Check, runOptions, error) {
	options := runOptions{force: request.Force}
	if len(request.Command) > 0 {
		if len(request.Name) > 0 {
			return nil, options, fault.Usage("usage", "verify takes names of checks or a command, not both").Hint("git session verify -- %s", text.CommandLine(request.Command))
		}
		check, argv := v.adHoc(request.Command)
		return []task.Check{check}, runOptions{force: true, argv: argv}, nil
	}
	all := v.runnableChecks(ctx, v.state)
	if len(all) == 0 && len(request.Name) == 0 {
		return nil, options, fault.Usage("no-check", "no check is configured").Hint(`git session init --check "COMMAND", or once only: git session verify -- COMMAND`)
	}
	var names []string
	for _, check := range all {
		names = append(names, check.Name)
	}
	for _, name := range request.Name {
		if !slices.Contains(names, name) {
			hint := "to run a command: git session verify -- " + text.CommandLine(request.Name)
			if len(names) > 0 {
				hint = "the checks are " + strings.Join(names, ", ") + "; " + hint
			}
			return nil, options, fault.Usage("not-found", "no check is named %q", name).Hint("%s", hint)
		}
	}
	return slices.DeleteFunc(all, func(c task.Check) bool { return len(request.Name) > 0 && !slices.Contains(request.Name, c.Name) }), options, nil
}

// runAll runs the checks that need it, reports on each, and confirms stale items
// if the task's checks then pass.
func (v *taskView) runAll(ctx context.Context, checks []task.Check, options runOptions) error {
	judge := func(check task.Check) task.Verdict { return v.state.Verify([]task.Check{check}, v.code)[0] }
	saved := func(check task.Check) bool {
		verdict := judge(check)
		return !options.force && verdict.State == task.Pass && v.journal.IsOwn(verdict.Run.ID)
	}
	toRun := slices.DeleteFunc(slices.Clone(checks), saved)
	if err := v.requireTrust(ctx, approvalsForChecks(toRun)); err != nil {
		return err
	}
	for _, check := range toRun {
		if err := v.run(ctx, check, options); err != nil {
			return err
		}
	}
	for _, check := range checks {
		l := v.verifyLine(ctx, judge(check), v.code)
		if !slices.ContainsFunc(toRun, func(c task.Check) bool { return c.Name == check.Name }) {
			l.Text += "; not run again, since the code is the same"
		}
		v.report.Add(l)
	}
	return v.confirm(ctx)
}

func (v *taskView) confirm(ctx context.Context) error {
	isConfirmable := func(i *task.Item) bool { return i.State(v.code) == task.Stale && !i.IsManual() }
	if v.verdicts(ctx).State() != task.Pass || !slices.ContainsFunc(v.state.Items, isConfirmable) {
		return nil
	}
	before := len(v.report.Records)
	err := v.record(ctx, (*draft).confirmStaleItems)
	if err == nil {
		v.report.Add(okLine("items", "%s confirmed again", text.Count(len(v.report.Records)-before, "stale item")))
	}
	return err
}

// verifyLine is a check's line in verify, end and check.
func (s *Session) verifyLine(ctx context.Context, v task.Verdict, code *worktree.Scan) Line {
	const step = "verify"
	name, command := "verify", text.Shorten(s.secrets().Mask(v.Command), 100)
	if v.Name != name && v.Name != task.AdHoc {
		name += " " + v.Name
	}
	var l Line
	switch v.State {
	case task.None:
		l = warnLine(step, "git session verify", "%s has not run (%s)", name, command)
	case task.Stale:
		changed := s.changedSinceRun(ctx, v, code)
		l = warnLine(step, "git session verify", "%s is stale: %s (%s)", name, packet.WhyStale(v, changed), command)
		if len(v.Run.Result.Disturbed) > 0 {
			l.Fix += "; if the check itself writes there, have git ignore it"
		}
	default:
		l = okLine(step, "%s %s (%s, %s)", name, packet.Outcome(v.Run.Result), command, text.Span(time.Duration(v.Run.Result.Millis)*time.Millisecond))
		if v.State == task.Fail {
			l.Status, l.Fix = Warn, "fix it, then git session verify"
		}
	}
	if v.Flaky {
		l.Text += "; flaky: it has both passed and failed on this code"
	}
	if v.Optional && l.Status == Warn {
		l.Status, l.Text, l.Fix = Skip, l.Text+", but it is not required", ""
	}
	return l
}

// changedSinceRun returns the files in a stale check's scope that have changed.
func (s *Session) changedSinceRun(ctx context.Context, v task.Verdict, code *worktree.Scan) []string {
	changed, _ := s.changedSince(ctx, code, v.Run.Commit, v.Run.Dirty)
	inScope := code.Scope(v.Paths)
	return slices.DeleteFunc(changed, func(path string) bool {
		blob := code.Blob(path)
		isOutput := slices.ContainsFunc(v.Run.Result.Outputs, func(f record.File) bool { return f.Path == path && (f.Blob == blob || blob == "") })
		return !inScope(path) || isOutput
	})
}
