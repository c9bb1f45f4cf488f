package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// StartRequest opens or continues the worktree's session.
type StartRequest struct {
	Name    string `arg:"" optional:"" name:"task" help:"The task, which is then bound to this branch. The default is the bound one, else the branch's name."`
	On      string `placeholder:"PARENT" help:"Stack the task on top of another."`
	Branch  bool   `help:"With --on: make a branch for the task at the parent's tip."`
	Verify  bool   `help:"Bring up the services, run the checks once, and confirm stale items."`
	Restore bool   `help:"Apply work that was carried here, or the latest local snapshot."`
	NoFetch bool   `help:"Use no network."`
	Commit  bool   `xor:"leftover" help:"Commit uncommitted work first."`
	Stash   bool   `xor:"leftover" help:"Stash uncommitted work first."`
	Discard bool   `xor:"leftover" help:"Undo uncommitted work first, after taking a snapshot."`
	Yes     bool   `help:"Go on after a pause for credits."`
	// Conversation identifies the agent conversation that is starting, if any.
	Conversation string `kong:"-"`
}

// Start fetches, opens or continues the session, and returns the packet. It runs
// no check unless asked to.
func (s *Session) Start(ctx context.Context, request StartRequest) (*packet.Packet, error) {
	if err := s.nameTask(request); err != nil {
		return nil, err
	}
	if request.On == "" && !request.Restore && request.leftover() == "" {
		s.beginSurvey(ctx) // nothing below changes the work tree
	}
	var received int
	if !request.NoFetch {
		var err error
		if received, err = s.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.open(ctx, request); err != nil {
		return nil, err
	}
	if err := s.followRewritesOnce(ctx, received > 0); err != nil && !local.IsReadOnly(err) {
		s.env.Warn("could not copy notes to rewritten commits: " + err.Error())
	}
	problems, err := s.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	f, code, err := s.gather(ctx)
	if err != nil {
		return nil, err
	}
	f.Other = append(problems, f.Other...)
	s.regenerateHandoffFile(ctx, f.State, code)
	p := packet.Build(f)
	p.Verified = request.Verify
	return p, nil
}

func (s *Session) nameTask(request StartRequest) error {
	switch {
	case request.Name != "" && s.env.Task != "" && request.Name != s.env.Task:
		return fault.Usage("usage", "two tasks are named: %s and %s", request.Name, s.env.Task).Hint("git session start %s", text.Quote(request.Name))
	case request.Branch && request.On == "":
		return fault.Usage("usage", "--branch needs --on").Hint("git session start TASK --on PARENT --branch")
	case request.Name != "":
		s.env.Task = request.Name
	}
	return nil
}

// open opens the sitting, and records what naming the task changes.
func (s *Session) open(ctx context.Context, request StartRequest) error {
	name, err := s.Task(ctx)
	if err != nil {
		return err
	}
	var parent *task.State
	if request.On != "" {
		if parent, err = s.findParent(ctx, name, request.On); err != nil {
			return err
		}
		if err := s.branchFrom(ctx, parent, name, request.Branch); err != nil {
			return err
		}
	}
	sitting, isNew := s.openSitting(request.Conversation)
	sitting.Task = name
	if s.saveSitting(sitting); isNew {
		s.rememberIdentity()
	}
	if request.Name == "" && parent == nil && !request.Yes && s.named.renamedFrom == "" {
		return nil
	}
	_, err = s.write(ctx, func(d *draft) error { return d.begin(ctx, request, parent) })
	if local.IsReadOnly(err) && parent == nil {
		s.env.Warn("the git directory is read-only, so the task is not bound to this branch")
		return nil
	}
	return err
}

func (d *draft) begin(ctx context.Context, request StartRequest, parent *task.State) error {
	var records []record.Record
	if request.Name != "" {
		unbound, err := d.needsBinding(ctx)
		if err != nil {
			return err
		}
		if home := d.state.HomeBranch(); unbound && home != "" && home != d.position.Branch {
			d.env.Hint(fmt.Sprintf("%s is now bound to %s, which was last worked on at %s; to undo that: git session start %s",
				d.position.Branch, d.state.Name, home, text.Quote(d.position.Branch)))
		}
		if unbound {
			records = append(records, record.Record{Kind: record.KindBind, Text: d.position.Branch})
		}
		if d.state.Closed != nil {
			records = append(records, reopened)
		}
	}
	if parent != nil && d.state.Parent != parent.Name {
		records = append(records, stackRecord(parent.Name))
	}
	if request.Yes && d.state.Pause != nil {
		records = append(records, goingOn)
	}
	for _, r := range records {
		if err := d.add(r); err != nil {
			return err
		}
	}
	return nil
}

var (
	reopened = record.Record{Kind: record.KindResume, Text: "reopened"}
	goingOn  = record.Record{Kind: record.KindResume, Text: "going on after the pause"}
)

// needsBinding is true unless the user's own binding says so already, or nobody
// has one and the task has the branch's name.
func (d *draft) needsBinding(ctx context.Context) (bool, error) {
	branch, email := d.position.Branch, strings.ToLower(d.identity().Email)
	binds, err := d.journal.Read(ctx, journal.Branch(branch))
	if branch == "" || len(binds) == 0 && branch == d.state.Name {
		return false, err
	}
	own := slices.DeleteFunc(binds, func(r *record.Record) bool { return r.Email() != email })
	return task.Bound(branch, email, own) != d.state.Name, err
}

// prepare does what the flags ask for before the packet is made, and returns the
// problems that it met.
func (s *Session) prepare(ctx context.Context, request StartRequest) ([]packet.Attention, error) {
	if err := s.settleLeftovers(ctx, request.leftover()); err != nil {
		return nil, err
	}
	if request.Restore {
		if err := s.restore(ctx); err != nil {
			return nil, err
		}
	}
	if !request.Verify {
		return nil, nil
	}
	if err := s.Settings(ctx).Err(); err != nil {
		return nil, err
	}
	problems, err := s.bringUpServices(ctx)
	if err == nil && len(problems) == 0 { // a failure now would be the service's, not the code's
		err = s.verifyOnce(ctx)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok && (known.Code == "untrusted" || known.Code == "not-started") {
		return append(problems, packet.Attention{Code: "not-verified", Text: "the checks were not run: " + known.Message, Fix: known.Fix}), nil
	}
	return problems, err
}

func (s *Session) verifyOnce(ctx context.Context) error {
	v, err := s.viewTask(ctx)
	if err != nil {
		return err
	}
	return v.runAll(ctx, v.runnableChecks(ctx, v.state), runOptions{})
}
