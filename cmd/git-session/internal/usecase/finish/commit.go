package finish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// The subjects of commits that hold only generated files.
const (
	handoffOnlySubject = "chore(session): hand off"
	closeSubject       = "chore(session): close "
)

// A verification is what may be said of a commit's content.
type verification struct {
	state             task.CheckState
	isOpen            bool
	fingerprint, text string
	// qualifier is what the trailer adds to the state, if anything.
	qualifier string
}

func judgeCommit(w *workspace.Workspace, c *workspace.Current, content *worktree.Files, request EndRequest) verification {
	gate := maskedGate(w, c.State.Verify(c.Checks, content))
	return verification{
		isOpen:      gate.IsOpen(),
		qualifier:   qualifierOf(gate),
		state:       gate.State,
		fingerprint: content.Fingerprint(nil, c.State.Outputs()),
		text:        packet.CommitVerdict(gate, string(request.Unverified)),
	}
}

func qualifierOf(gate task.Gate) string {
	switch speakers := gate.Speakers(); {
	case gate.State == task.Outdated && speakers[0].State == task.Outdated && !speakers[0].Run.Result.Passed():
		return " (last run failed)"
	case gate.State != task.None && speakers[0].Flaky:
		return " (flaky)"
	}
	return ""
}

// commit writes the generated files and makes the one commit.
func (e *ending) commit(ctx context.Context) (goOn bool, err error) {
	var work []worktree.Change
	if e.plan.fate == committed {
		work = worktree.Committable(e.plan.work)
	}
	content, err := e.plan.contentToCommit(ctx, e.w, e.current)
	if err != nil {
		return false, err
	}
	e.verified = judgeCommit(e.w, e.current, content, e.request)
	p, generated, err := e.writeGenerated(ctx)
	if err != nil || len(work)+len(generated) == 0 {
		return true, err
	}
	message, messageErr := e.message(ctx, p, work)
	instead, isNeeded, err := e.withoutKeptText(ctx, generated)
	if err := cmp.Or(messageErr, err); err != nil || !isNeeded {
		return err == nil, err
	}
	if e.w.Policy().Trailers {
		message = e.trailers(p).AppendTo(message)
	}
	before := e.w.Position.Head
	e.w.LendIdentity()
	err = e.w.Tree.Commit(ctx, worktree.CommitPlan{
		Message:    message,
		Changes:    slices.Concat(work, generated),
		Only:       len(work) == 0,
		Instead:    instead,
		HookOutput: e.w.Env.Progress,
	})
	if failed, ok := errors.AsType[*git.Error](err); ok {
		e.report.Add(report.Warn("commit", "git or one of its hooks refused the commit: %s", text.Shorten(failed.Reason(), 200)).
			Hint("fix that, then " + e.again() + "; --commit-message M gives another message"))
		return false, nil
	} else if err != nil {
		return false, err
	}
	if err := e.correctCommit(ctx); err != nil {
		return false, err
	}
	changes, err := e.w.History().Changes(ctx, before, e.w.Position.Head)
	e.filesCommitted = max(e.filesCommitted, len(changes))
	return true, err
}

// withoutKeptText returns the handoff file with HEAD's text around the new block, if the
// user is keeping edits to that text. No commit is needed if that is all that differs.
func (e *ending) withoutKeptText(ctx context.Context, generated []worktree.Change) (instead *worktree.Text, isNeeded bool, err error) {
	path := e.w.Settings().HandoffPath(e.current.State.Name)
	if fate := cmp.Or(e.plan.fate, e.request.fate()); fate != kept && fate != carried || !slices.Contains(worktree.Paths(generated), path) {
		return nil, true, nil
	}
	inHead, _, headErr := e.w.Tree.FileAt(ctx, e.w.Position.Head, path)
	onDisk, err := handofffile.Read(e.w.Files, path)
	before := handoff.Parse(inHead)
	now := handoff.Parse(onDisk)
	if err := cmp.Or(headErr, err); err != nil || before.Foreign() == now.Foreign() {
		return nil, true, err
	}
	instead = &worktree.Text{Path: path, Content: before.With(now.Block)}
	return instead, instead.Content != inHead || len(generated) > 1, nil
}

// writeGenerated writes the handoff file and the history, and returns those that
// are to be committed.
func (e *ending) writeGenerated(ctx context.Context) (*packet.Packet, []worktree.Change, error) {
	view, err := load.Here(ctx, e.w, e.current.State, e.current.Code)
	if err != nil {
		return nil, nil, err
	}
	p := handofffile.Packet(view, e.verified.text)
	if e.isFuller, err = needsFullerBlock(ctx, e.w, e.plan.push()); err != nil {
		return nil, nil, err
	}
	p.Handoff.Full = e.isFuller
	paths, err := e.writeDocuments(ctx, p)
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return nil, nil, err
	} else if err != nil {
		return nil, nil, fault.Environment("handoff-file", "cannot write the handoff: %w", err).
			Hint("fix that, or choose another file: git config session.handoffFile PATH")
	}
	changes, err := e.w.Tree.Differing(ctx, e.w.Position.Head, append(paths, e.memoryToCommit()...))
	return p, changes, err
}

func (e *ending) writeBlock(ctx context.Context, p *packet.Packet) (toCommit []string, err error) {
	if e.plan.closes {
		return e.withdrawBlock(ctx)
	}
	block, err := handofffile.Render(e.w, p, e.current.State)
	if err != nil {
		return nil, err
	}
	if err := handofffile.Write(ctx, e.w, block); err != nil {
		return nil, err
	}
	path := e.w.Settings().HandoffPath(p.Task)
	if isCommitted, err := handofffile.IsCommitted(ctx, e.w, path); !isCommitted || err != nil {
		return nil, err
	}
	return []string{path}, nil
}

func (e *ending) writeDocuments(ctx context.Context, p *packet.Packet) (toCommit []string, err error) {
	w := e.w
	toCommit, err = e.writeBlock(ctx, p)
	history := w.Settings().HistoryFile
	mayWrite, historyErr := handofffile.MayWrite(ctx, w, history)
	if err := cmp.Or(err, historyErr); !mayWrite || err != nil {
		return toCommit, err
	}
	if err := handofffile.AppendHistory(ctx, w, history, p); err != nil {
		return nil, err
	}
	ignored, err := w.Tree.IsIgnored(ctx, history)
	if !ignored {
		toCommit = append(toCommit, history)
	}
	return toCommit, err
}

func (e *ending) message(ctx context.Context, p *packet.Packet, work []worktree.Change) (string, error) {
	switch {
	case e.request.CommitMessage != "":
		return string(e.request.CommitMessage), nil
	case e.w.Policy().IsPrivate():
		return privateMessage(e.request, work), nil
	}
	last, err := e.w.History().Recent(ctx, e.w.Position.Head, 1)
	if err != nil {
		return "", err
	}
	summary := p.Progress.Summary
	if e.request.Summary == "" && len(last) > 0 && strings.Contains(summary, last[0].Subject) { // it was drafted from earlier commits
		summary = workOn(worktree.Paths(work))
	}
	p.Handoff.Subject, p.Handoff.Body = handoff.SplitMessage(summary)
	if len(work) == 0 {
		p.Handoff.Subject = handoffOnlySubject
		p.Handoff.Body = handoff.WrapBody(p.Progress.Summary)
	}
	if len(work) == 0 && e.plan.closes {
		p.Handoff.Subject = closeSubject + p.Task
	}
	message, err := e.w.Templates.Render("commit", p)
	return cmp.Or(strings.TrimSpace(message), p.Handoff.Subject), err
}

// privateMessage takes no word from the records: a summary serves only if it was given along
// with the commit.
func privateMessage(request EndRequest, work []worktree.Change) string {
	subject, body := handoff.SplitMessage(cmp.Or(string(request.Summary), "Update "+text.OneLine(text.List(worktree.Paths(work)))))
	return strings.TrimSpace(subject + "\n\n" + body)
}

func (e *ending) trailers(p *packet.Packet) handoff.Trailers {
	t := handoff.Trailers{Task: p.Task, Session: p.Handoff.Session, Verify: string(e.verified.state) + " " + e.verified.fingerprint}
	t.Verify += e.verified.qualifier
	if e.request.Unverified != "" {
		t.Verify += " (unverified: " + text.Shorten(string(e.request.Unverified), 200) + ")"
	}
	if e.plan.closes {
		return t
	}
	t.Next = p.Headline.Next
	if len(p.Progress.Next) > 0 { // whole, where the headline is cut
		t.Next = p.Progress.Next[0].Text
	}
	return t
}

// correctCommit compares what was committed with what the commit says of itself.
// If a hook changed the content, the commit is amended to say only what is true.
func (e *ending) correctCommit(ctx context.Context) error {
	if err := e.w.Reposition(ctx); err != nil {
		return err
	}
	content, err := e.w.Tree.CommitContent(ctx, e.w.Position.Head)
	if err != nil {
		return err
	}
	if e.current.Code, err = e.w.Scan(ctx); err != nil {
		return err
	}
	actual := judgeCommit(e.w, e.current, content, e.request)
	if actual == e.verified {
		return nil
	}
	e.w.Env.Tell("The commit holds other content than the work tree did, perhaps through a hook; its handoff is corrected.")
	e.verified = actual
	p, generated, err := e.writeGenerated(ctx)
	if err != nil {
		return err
	}
	message, messageErr := e.w.History().Message(ctx, e.w.Position.Head)
	instead, _, err := e.withoutKeptText(ctx, generated)
	if err := cmp.Or(messageErr, err); err != nil {
		return err
	}
	if e.w.Policy().Trailers {
		message = e.trailers(p).Replace(message)
	} else if len(generated) == 0 {
		return nil
	}
	amend := worktree.CommitPlan{
		Message:    message,
		Changes:    generated,
		Only:       true,
		Amend:      true,
		Instead:    instead,
		HookOutput: e.w.Env.Progress,
	}
	if err := e.w.Tree.Commit(ctx, amend); err != nil {
		return err
	}
	return e.w.Reposition(ctx)
}
