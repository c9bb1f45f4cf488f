// Package finish holds the commands that end a stretch of work: verify, pause, end,
// check, close and sync.
package finish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// EndRequest hands the task off.
type EndRequest struct {
	Summary       workspace.Text  `name:"message" short:"m" json:"summary,omitempty" placeholder:"SUMMARY" help:"Where the work stands, in a line."`
	Next          workspace.Texts `json:"next,omitempty" sep:"none" placeholder:"TEXT" help:"What to do next; the first matters most."`
	Done          bool            `json:"done,omitempty" help:"The task is finished, with nothing next: close it too."`
	Step          workspace.Texts `json:"step,omitempty" sep:"none" placeholder:"TEXT" help:"A step for resuming."`
	File          workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file to open on resuming."`
	Commit        bool            `json:"commit,omitempty" help:"Commit all uncommitted work."`
	Keep          bool            `json:"keep,omitempty" help:"Leave uncommitted work here."`
	Carry         bool            `json:"carry,omitempty" help:"Leave uncommitted work here, and push a snapshot for start --restore elsewhere."`
	CarryTrail    bool            `json:"-" help:"Carry the task's conversations too, also if all is committed. Whoever can read the remote can read them."`
	CommitMessage workspace.Text  `json:"commit_message,omitempty" placeholder:"M" help:"The commit's message. The default is the summary."`
	Unverified    workspace.Text  `json:"unverified,omitempty" placeholder:"WHY" help:"Run no check, and say why."`
	NoPush        bool            `json:"no_push,omitempty" help:"Push nothing."`
	DryRun        bool            `json:"dry_run,omitempty" help:"Show what would happen, and change nothing."`
	Yes           bool            `json:"-" short:"y" help:"Ask nothing."`
}

func (r EndRequest) check() error {
	choices := list.Where([]bool{r.Commit, r.Keep, r.Carry}, func(isGiven bool) bool { return isGiven })
	carries := r.Carry || r.CarryTrail
	if len(choices) > 1 || carries && r.NoPush {
		return fault.Usage("usage", "these choices for uncommitted work do not go together").
			Hint("use one of --commit, --keep and --carry; --carry has to push")
	}
	if r.Done && r.Unverified != "" {
		return fault.Usage("usage", "a task is not done without a pass, so --done takes no --unverified").
			Hint("git session verify -- COMMAND; or, to give it up: git session close --abandon WHY")
	}
	leavesMore := len(r.Next)+len(r.Step) > 0 || r.Keep || carries
	if r.Done && leavesMore {
		return fault.Usage("usage", "--done means that nothing is left, so it takes no next step and no uncommitted work").
			Hint("git session end --done --commit; or leave out --done")
	}
	return nil
}

func (r EndRequest) isBare() bool { return r.Summary == "" && len(r.Next) == 0 }

func (r EndRequest) fate() fate {
	switch {
	case r.Commit:
		return committed
	case r.Keep:
		return kept
	case r.Carry || r.CarryTrail:
		return carried
	}
	return undecided
}

// End records the handoff, verifies, writes the handoff file, commits and pushes.
// Its report is the closing check.
func End(ctx context.Context, w *workspace.Workspace, request EndRequest) (*report.Report, error) {
	w.StartStatus(ctx)
	if err := request.check(); err != nil {
		return nil, err
	}
	if err := w.Accept(&request); err != nil {
		return nil, err
	}
	if request.Yes {
		w.Env.Terminal = nil
	}
	if request.Done || request.isBare() {
		w.StayOnClosedTask(ctx)
	}
	s, err := assess(ctx, w)
	if err != nil {
		return nil, err
	}
	p := makePlan(s, request)
	if err := mayCarryTrail(w, p, request); err != nil {
		return nil, err
	}
	if refused, err := p.refuseToFinish(ctx, w, s.current, request); refused != nil || err != nil {
		return refused, err
	}
	if request.DryRun {
		return preview(ctx, w, s.current, p, request)
	}
	defer announceEnd(w, s.current.State.Name, s.seen)()
	e := &ending{w: w, current: s.current, request: request, plan: p, report: report.New()}
	if err := e.execute(ctx); err != nil {
		return nil, err
	}
	return e.report, nil
}

// An ending is one run of end. Every step finds its own work done if an earlier
// run did it, so after any failure the command can simply be repeated.
type ending struct {
	w       *workspace.Workspace
	current *workspace.Current
	request EndRequest
	plan    plan
	report  *report.Report

	// filesCommitted counts the files in the commit that this run made.
	filesCommitted int
	// verified is what is known of the handoff's commit.
	verified verification
	// isFuller says that the block holds what the notes do.
	isFuller bool
	// carriedAs is the commit that holds the carried work.
	carriedAs string
	// trailAs is the one that holds the carried conversations.
	trailAs string
	// served are the ends whose carried work can leave the remote.
	served []*record.Record
}

func (e *ending) execute(ctx context.Context) error {
	if e.plan.onlyPublishes {
		if err := e.confirmPush(ctx, e.plan.push().Question(e.w)); err != nil {
			return err
		}
		return e.publish(ctx, nil, nil)
	}
	if err := e.recordHandoff(ctx); err != nil {
		return err
	}
	err := e.handOff(ctx)
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	described := fault.From(err)
	described.Message += "; the summary and Next are saved"
	return described
}

// recordHandoff saves the summary and Next before anything can fail.
func (e *ending) recordHandoff(ctx context.Context) error {
	if e.plan.isDraft && e.w.Env.Terminal != nil {
		if err := editDraft(ctx, e.w, e.plan.handoff, e.current.State); err != nil {
			return err
		}
		e.plan.coversTrail = true
	}
	branches.NoteUndoings(e.w)
	if e.plan.coversTrail {
		transcript.Open(ctx, e.w)
		trail.Cover(ctx, e.w)
	}
	if e.plan.handoff == nil && len(e.plan.edits) == 0 {
		return nil
	}
	if h := e.plan.handoff; h != nil {
		h.Files = e.w.NamedFiles(h.Handoff.Files, h.Handoff.Next...)
	}
	return e.report.Include(e.w.Update(ctx, e.current, func(tx *workspace.Tx) error {
		if tx.State.Closed != nil && !e.plan.closes {
			e.w.Env.Warn(tx.State.Name + " was closed, and a new handoff reopens it")
		}
		return tx.Add(e.plan.records(tx.State)...)
	}))
}

func (e *ending) handOff(ctx context.Context) error {
	if op := e.plan.interrupted; op != "" {
		e.report.Add(report.Warn("in-progress", "a %s is in progress, so only the summary and Next were saved", op).
			Hint(e.w.Position.WaysOut() + "; then " + e.again()))
		return nil
	}
	if err := e.w.Settings().Err(); err != nil {
		return err
	}
	if err := e.chooseFate(ctx); err != nil {
		return err
	}
	for _, step := range []func(context.Context) (goOn bool, err error){e.writeMemory, e.verify, e.mayClose, e.commit} {
		if goOn, err := step(ctx); !goOn || err != nil {
			return errors.Join(err, e.stop(ctx))
		}
	}
	e.plan.target.Position = e.w.Position
	e.plan.limits.Unverified = e.plan.limits.Unverified || !e.verified.isOpen
	question := e.plan.push().Question(e.w)
	if block := e.w.ReadHandoffFile(e.current.State.Name).Block; block != nil && !e.plan.closes {
		question = "\n" + block.Body + "\n\n" + question
	}
	if err := e.confirmPush(ctx, question); err != nil {
		return err
	}
	problems, err := e.leaveWork(ctx)
	if err != nil {
		return err
	}
	earlier := e.current.State.CarriedTrails()
	if err := e.carryTrail(ctx); err != nil {
		return err
	}
	served, err := e.recordEnd(ctx)
	if err != nil {
		return err
	}
	carry.Withdraw(ctx, e.w, list.Where(earlier, e.isReplacedTrail))
	if err := e.close(ctx); err != nil {
		return err
	}
	return e.publish(ctx, problems, served)
}

func (e *ending) chooseFate(ctx context.Context) error {
	if terminal := e.w.Env.Terminal; len(e.plan.work) > 0 && e.plan.fate == undecided && terminal != nil {
		choices := workspace.Choices{
			{Name: string(committed), Meaning: "commit it all now"},
		}
		if !e.plan.closes {
			choices = append(choices, workspace.Choice{Name: string(kept), Meaning: "leave it here, uncommitted"})
		}
		if push := e.plan.push(); push.SendsNotes && !e.plan.closes {
			choices = append(choices, workspace.Choice{Name: string(carried), Meaning: "leave it here, and push a copy to " + push.Notes + " for another clone"})
		}
		choice, err := terminal.Choose(ctx, "What about the "+e.plan.describeWork()+"?", choices)
		if err != nil {
			return err
		}
		e.plan.fate = fate(choice)
	}
	return e.plan.admitWork(ctx, e.w)
}

// verify runs the checks that are due, and asks the gate.
func (e *ending) verify(ctx context.Context) (goOn bool, err error) {
	if e.request.Unverified != "" {
		return true, nil
	}
	if len(e.current.Checks) > 0 {
		ran, err := verify.Run(ctx, e.w, e.current, e.plan.checks, verify.Options{Force: true})
		if err != nil {
			return false, err
		}
		e.report.Records = append(e.report.Records, ran.Records...) // the closing check has its lines
	}
	if e.current.Verdicts().Gate().IsOpen() {
		return true, nil
	}
	lines, err := verify.ClosingLines(ctx, e.w, e.current, "")
	for _, line := range lines {
		if line.Status == report.StatusWarn {
			line.Fix = "fix it, then " + e.again()
			if !e.plan.closes {
				line.Fix += "; or hand off as it is: " + e.again("--unverified", "WHY")
			}
		}
		e.report.Add(line)
	}
	return false, err
}

// stop ends a run that cannot hand off. The notes still go, if the user agrees.
func (e *ending) stop(ctx context.Context) error {
	if ctx.Err() != nil {
		return nil
	}
	e.report.Add(report.OK("handoff", "summary and Next saved; nothing committed"))
	if err := e.confirmPush(ctx, e.plan.push().NotesOnly().Question(e.w)); err != nil {
		return err
	}
	lines, _ := remote.Send(ctx, e.w, e.plan.push().NotesOnly(), e.again())
	e.report.Add(lines...)
	return nil
}

// confirmPush asks on a terminal before anything is published.
func (e *ending) confirmPush(ctx context.Context, question string) error {
	if e.w.Env.Terminal == nil || !e.plan.push().SendsNotes {
		return nil
	}
	confirmed, err := e.w.Env.Terminal.Confirm(ctx, question)
	e.plan.limits.NoPush = !confirmed
	if !confirmed && e.plan.fate == carried {
		e.plan.fate = kept
	}
	return err
}

// publish pushes, and adds the closing check. ObsoleteCarries are the carried snapshots that
// can go once the rest has arrived.
func (e *ending) publish(ctx context.Context, problems []report.Line, served []string) error {
	pushed, complete := remote.Send(ctx, e.w, e.plan.push(), e.again())
	if complete {
		remote.DropCarried(ctx, e.w, served...)
	}
	pushed, sendErr := e.sendFullerBlock(ctx, pushed)
	closing, err := closingLines(ctx, e.w, e.current, e.plan.saved...)
	e.report.Add(slices.Concat(closing, problems, pushed)...)
	return cmp.Or(ctx.Err(), sendErr, err)
}

// again is the command that continues this run. The summary needs no retyping.
func (e *ending) again(extra ...string) string {
	words := []string{"git", "session", "end"}
	if e.plan.closes {
		words = append(words, "--done")
	}
	if e.plan.fate != undecided {
		words = append(words, "--"+string(e.plan.fate))
	}
	if e.request.Unverified != "" {
		words = append(words, "--unverified", text.Shorten(string(e.request.Unverified), 80))
	}
	if e.request.CommitMessage != "" && e.filesCommitted == 0 {
		subject, _, _ := strings.Cut(string(e.request.CommitMessage), "\n")
		words = append(words, "--commit-message", subject)
	}
	if e.request.NoPush {
		words = append(words, "--no-push")
	}
	return text.CommandLine(append(words, extra...))
}
