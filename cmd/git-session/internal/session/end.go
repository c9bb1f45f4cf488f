package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// EndRequest hands the task off.
type EndRequest struct {
	Summary       Text       `name:"message" short:"m" json:"summary,omitempty" placeholder:"SUMMARY" help:"Where the work stands, in a line."`
	Next          List[Text] `json:"next,omitempty" sep:"none" placeholder:"TEXT" help:"What to do next; the first matters most."`
	Step          List[Text] `json:"step,omitempty" sep:"none" placeholder:"TEXT" help:"A step for resuming."`
	File          List[Path] `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file to open on resuming."`
	Commit        bool       `json:"commit,omitempty" help:"Commit all uncommitted work."`
	Keep          bool       `json:"keep,omitempty" help:"Leave uncommitted work here."`
	Carry         bool       `json:"carry,omitempty" help:"Leave uncommitted work here, and push a snapshot for start --restore elsewhere."`
	CommitMessage Text       `json:"commit_message,omitempty" placeholder:"M" help:"The commit's message. The default is the summary."`
	Unverified    Text       `json:"unverified,omitempty" placeholder:"WHY" help:"Run no check, and say why."`
	NoPush        bool       `json:"no_push,omitempty" help:"Push nothing."`
	DryRun        bool       `json:"dry_run,omitempty" help:"Show what would happen, and change nothing."`
	Yes           bool       `json:"-" short:"y" help:"Ask nothing."`
}

// What may become of uncommitted work.
const (
	workCommit = "commit"
	workKeep   = "keep"
	workCarry  = "carry"
)

// choice returns what the flags say of uncommitted work.
func (r EndRequest) choice() (string, error) {
	var chosen []string
	for choice, set := range map[string]bool{workCommit: r.Commit, workKeep: r.Keep, workCarry: r.Carry} {
		if set {
			chosen = append(chosen, choice)
		}
	}
	if len(chosen) > 1 || r.Carry && r.NoPush {
		return "", fault.Usage("usage", "these choices for uncommitted work do not go together").Hint("use one of --commit, --keep and --carry; --carry has to push")
	}
	return strings.Join(chosen, ""), nil
}

// An ending is one run of end. Every step finds its own work done if an earlier
// run did it, so after any failure the command can simply be repeated.
type ending struct {
	*taskView
	request EndRequest
	choice  string
	work    []worktree.Change
	// committed counts the files in the commit that this run made.
	committed int
	// verified is what is known of the handoff's commit.
	verified verification
	carried  string
}

// End records the handoff, verifies, writes the handoff file, commits and pushes.
// Its report is the closing check.
func (s *Session) End(ctx context.Context, request EndRequest) (*Report, error) {
	s.beginSurvey(ctx)
	choice, err := request.choice()
	if err == nil {
		err = s.accept(&request)
	}
	if err != nil {
		return nil, err
	}
	if request.Yes || request.DryRun {
		s.env.Terminal = nil
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	e := &ending{taskView: v, request: request, choice: choice}
	if request.DryRun {
		return e.rehearse(ctx)
	}
	if e.state.Closed != nil && request.Summary == "" && len(request.Next) == 0 && len(uncommittedWork(e.state, e.code)) == 0 {
		return e.report.Add(e.closingLines(ctx, e.state, e.code)...).Add(e.push(ctx, nil)...), nil // all that is left is to publish it
	}
	if err := e.recordHandoff(ctx); err != nil {
		return nil, err
	}
	if err := e.finish(ctx); err != nil {
		return nil, withSavedHandoff(err)
	}
	return e.report, nil
}

func withSavedHandoff(err error) error {
	described := fault.From(err)
	if errors.Is(err, context.Canceled) {
		return err
	}
	described.Message += "; the summary and Next are saved"
	return described
}

func (e *ending) finish(ctx context.Context) error {
	if op := e.position.Operation; op != "" {
		e.report.Add(warnLine("in-progress", packet.FinishOperation(op)+"; then "+e.again(), "a %s is in progress, so only the summary and Next were saved", op))
		return nil
	}
	if err := e.Settings(ctx).Err(); err != nil {
		return err
	}
	if err := e.chooseForWork(ctx); err != nil {
		return err
	}
	if passed, err := e.verify(ctx); err != nil || !passed {
		return e.stop(ctx, err)
	}
	if refusal, err := e.commit(ctx); err != nil || refusal != nil {
		if refusal != nil {
			e.report.Add(*refusal)
		}
		return e.stop(ctx, err)
	}
	if err := e.confirmPush(ctx); err != nil {
		return err
	}
	problems, err := e.leaveWork(ctx)
	if err != nil {
		return err
	}
	obsolete, err := e.recordEnd(ctx)
	if err != nil {
		return err
	}
	pushed := e.push(ctx, obsolete)
	e.report.Add(slices.Concat(e.closingLines(ctx, e.state, e.code), problems, pushed)...)
	return ctx.Err()
}

// stop ends a run that cannot hand off. The notes still go.
func (e *ending) stop(ctx context.Context, cause error) error {
	if ctx.Err() == nil {
		e.report.Add(okLine("handoff", "summary and Next saved; nothing committed"))
		if e.pushPlan(ctx).notes {
			e.report.Add(e.sendNotes(ctx))
		}
	}
	return cause
}

// again is the command that continues this run. The summary needs no retyping.
func (e *ending) again(extra ...string) string {
	words := []string{"git", "session", "end"}
	if e.choice != "" && len(e.work) > 0 {
		words = append(words, "--"+e.choice)
	}
	if e.request.Unverified != "" {
		words = append(words, "--unverified", text.Shorten(string(e.request.Unverified), 80))
	}
	if e.request.CommitMessage != "" && e.committed == 0 {
		subject, _, _ := strings.Cut(string(e.request.CommitMessage), "\n")
		words = append(words, "--commit-message", subject)
	}
	if e.request.NoPush {
		words = append(words, "--no-push")
	}
	return text.CommandLine(append(words, extra...))
}

// chooseForWork settles what becomes of uncommitted work. We never choose.
func (e *ending) chooseForWork(ctx context.Context) (err error) {
	e.work = uncommittedWork(e.state, e.code)
	if len(e.work) == 0 {
		return nil
	}
	if e.choice == "" {
		e.choice = e.impliedChoice()
	}
	description := text.Count(len(e.work), "uncommitted file") + " (" + text.List(worktree.Paths(e.work)) + ")"
	if e.choice == "" && e.env.Terminal != nil {
		if e.choice, err = e.env.Terminal.Choose(ctx, "What about the "+description+"?", workCommit, workKeep, workCarry); err != nil {
			return err
		}
	}
	switch {
	case e.choice == "":
		return fault.Refused("choice-needed", "a choice is needed for %s", description).
			Hint("git session end --commit to commit it, --keep to leave it here, or --carry to take it to another clone")
	case e.choice == workCarry && !e.pushPlan(ctx).notes:
		return fault.Usage("no-remote", "--carry needs a remote that notes are pushed to").Hint("git session end --keep")
	case e.choice == workCommit:
		return e.reviewNewFiles(e.work, "committed")
	case e.choice == workCarry:
		return e.reviewNewFiles(e.work, "carried")
	}
	return nil
}

// impliedChoice reads a choice that the user has already made: by staging
// everything, or in an earlier run on the same content.
func (e *ending) impliedChoice() string {
	if !slices.ContainsFunc(e.work, func(c worktree.Change) bool { return c.Unstaged }) {
		return workCommit
	}
	if end := e.state.End; end != nil && len(end.Dirty) > 0 && end.End.Fingerprint == e.code.Fingerprint(nil, nil) && end.End.Worktree == e.worktreeID() {
		if end.End.Carried != "" {
			return workCarry
		}
		return workKeep
	}
	return ""
}

// verify runs the checks that need it, and reports whether the handoff may go on.
func (e *ending) verify(ctx context.Context) (passed bool, err error) {
	if e.request.Unverified != "" {
		return true, nil
	}
	if checks := e.checks(ctx, e.state); len(checks) > 0 {
		if err := e.runAll(ctx, checks, runOptions{}); err != nil {
			return false, err
		}
	}
	lines := e.verifyLines(ctx, e.state, e.code, "")
	e.report.Lines, e.report.Error = []Line{}, nil // the closing check says it again
	if !slices.ContainsFunc(lines, func(l Line) bool { return l.Status == Warn }) {
		return true, nil
	}
	for _, l := range lines {
		if l.Status == Warn {
			l.Fix = "fix it, then " + e.again() + "; or hand off as it is: " + e.again("--unverified", "WHY")
		}
		e.report.Add(l)
	}
	return false, nil
}
