// Package resume holds the commands that begin a stretch of work: start and status.
package resume

import (
	"context"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/rewrite"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// StartRequest opens or continues the worktree's session.
type StartRequest struct {
	Name    string `arg:"" optional:"" name:"task" help:"The task, which is then bound to this branch. The default is the bound one, else the branch's name."`
	On      string `placeholder:"PARENT" help:"Stack the task on top of another."`
	Branch  bool   `help:"With --on: make a branch for the task at the parent's tip."`
	Verify  bool   `help:"Bring up the services, run the checks, and recheck finished items."`
	Restore bool   `help:"Apply work that was carried here, or the latest local snapshot."`
	NoFetch bool   `help:"Use no network."`
	Commit  bool   `xor:"leftover" help:"Commit uncommitted work first."`
	Stash   bool   `xor:"leftover" help:"Stash uncommitted work first."`
	Discard bool   `xor:"leftover" help:"Undo uncommitted work first, after taking a snapshot."`
	Yes     bool   `help:"Go on after a pause for credits."`
	// Conversation identifies the agent conversation that is starting, if any.
	Conversation string `kong:"-"`
	// IsContinuing says that the conversation made the uncommitted work itself.
	IsContinuing bool `kong:"-"`
	// IsCompacted says that the client has just compacted the conversation.
	IsCompacted bool `kong:"-"`
}

// LeavesWorkTree reports whether start is sure to change no file before it looks at them.
func (r StartRequest) LeavesWorkTree(env workspace.Env) bool {
	return r.On == "" && !r.Restore && r.leftover() == "" && (r.Name == "" || env.Terminal == nil)
}

// Started is the result of start.
type Started struct {
	*review.Situation
	// Refusal is set if the checks were asked for, and do not prove the code.
	Refusal *fault.Error
}

// Start fetches, opens or continues the session, and returns the packet. It runs
// no check unless asked to.
func Start(ctx context.Context, w *workspace.Workspace, request StartRequest) (*Started, error) {
	isOwnTask := request.Name != "" || w.Env.Task == "" // and not a look at another
	if err := nameTask(w, request); err != nil {
		return nil, err
	}
	if request.LeavesWorkTree(w.Env) {
		w.StartStatus(ctx)
	}
	var fetched remote.Fetched
	if !request.NoFetch {
		var err error
		if fetched, err = remote.Fetch(ctx, w); err != nil {
			return nil, err
		}
	}
	isOnline := fetched.Notes == review.Current
	if err := findWork(ctx, w, request, isOnline); err != nil {
		return nil, err
	}
	if err := open(ctx, w, request); err != nil {
		return nil, err
	}
	if err := rewrite.FollowOnce(ctx, w, fetched.Received > 0); err != nil && !store.IsReadOnly(err) {
		w.Env.Warn("could not copy notes to rewritten commits: " + err.Error())
	}
	problems, err := prepare(ctx, w, request)
	if err != nil {
		return nil, err
	}
	s, code, err := load.Situation(ctx, w, fetched)
	if err != nil {
		return nil, err
	}
	s.OfSetUp = append(problems, s.OfSetUp...)
	s.IsContinuing = request.IsContinuing
	s.IsCompacted = request.IsCompacted
	if isOwnTask {
		rememberView(w, s.State.Stored())
	}
	if err := handofffile.Regenerate(ctx, w, s.State.Stored(), code); err != nil {
		w.Env.Warn("could not write " + w.Settings().HandoffPath(s.Name) + ": " + err.Error())
	}
	if err := load.AddContext(ctx, w, s, code, isOnline); err != nil {
		return nil, err
	}
	if s.State.IsEmpty() && len(s.Conversations.All) == 0 && !w.Env.IsHook {
		if clients := transcript.Unread(ctx, w); len(clients) > 0 {
			s.OfSetUp = append(s.OfSetUp, review.ToKnow("transcripts", fix.Git("config", config.TranscriptsSetting, "true").ForUser(),
				"you have had conversations with %s here, which this screen can show if you let it read them", text.List(clients)))
		}
	}
	started := &Started{Situation: s}
	isUnproven := len(s.Verdicts) > 0 && !s.Gate.Suffices()
	hasFailed := len(problems) > 0 || isUnproven
	if request.Verify && hasFailed {
		started.Refusal = fault.Refused("verify", "the checks did not pass")
	}
	return started, nil
}

// Status returns where the task stands. It uses no network, runs no check and records nothing.
func Status(ctx context.Context, w *workspace.Workspace) (*review.Situation, error) {
	s, code, err := load.Situation(ctx, w, remote.Fetched{})
	if err != nil {
		return nil, err
	}
	return s, load.AddContext(ctx, w, s, code, false)
}

func nameTask(w *workspace.Workspace, request StartRequest) error {
	switch {
	case request.Name != "" && w.Env.Task != "" && request.Name != w.Env.Task:
		return fault.Usage("usage", "two tasks are named: %s and %s", request.Name, w.Env.Task).Hint("git session start %s", text.Quote(request.Name))
	case request.Branch && request.On == "":
		return fault.Usage("usage", "--branch needs --on").Hint("git session start TASK --on PARENT --branch")
	case request.Name != "":
		w.Env.Task = request.Name
	}
	return nil
}

// prepare does what the flags ask for before the packet is made, and returns the
// problems that it met.
func prepare(ctx context.Context, w *workspace.Workspace, request StartRequest) ([]review.Finding, error) {
	if err := settleLeftovers(ctx, w, request.leftover()); err != nil {
		return nil, err
	}
	if request.Restore {
		if err := restoreFirst(ctx, w, request.Discard); err != nil {
			return nil, err
		}
	}
	if !request.Verify {
		return nil, nil
	}
	if err := w.Settings().Err(); err != nil {
		return nil, err
	}
	problems, err := bringUpServices(ctx, w)
	if err == nil && len(problems) == 0 { // a failure now would be the service's, not the code's
		err = runChecks(ctx, w)
	}
	if isUntrusted := fault.Is(err, fault.Untrusted); isUntrusted || fault.Is(err, fault.NotStarted) {
		known := fault.From(err)
		problem := review.ToFix("not-verified", fix.Advice(known.Fix), "the checks were not run: %s", known.Message)
		problem.Fix.UserOnly = isUntrusted
		return append(problems, problem), nil
	}
	return problems, err
}

func runChecks(ctx context.Context, w *workspace.Workspace) error {
	c, err := w.Current(ctx)
	if err != nil {
		return err
	}
	_, err = verify.Run(ctx, w, c, c.Verdicts().Runnable(w.Journal.IsLocal), verify.Options{Force: true})
	return err
}

// ShortStatus is Status less the notes, the history, the remote and the trail.
func ShortStatus(ctx context.Context, w *workspace.Workspace) (*board.Glance, error) {
	view, err := load.Glance(ctx, w)
	if err != nil {
		return nil, err
	}
	return board.GlanceAt(view), nil
}
