package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// handoffOnlySubject is that of a commit which holds only generated files.
const handoffOnlySubject = "chore(session): hand off"

// A verification is what may be said of a commit's content.
type verification struct{ state, fingerprint, text string }

func (e *ending) judge(ctx context.Context, content *worktree.Content) verification {
	return e.describe(e.state.Verify(e.checks(ctx, e.state), content), content)
}

func (e *ending) describe(verdicts task.Verdicts, content *worktree.Content) verification {
	v := verification{state: verdicts.State(), fingerprint: content.Fingerprint(nil, e.state.Outputs())}
	var commands []string
	for _, verdict := range verdicts.Deciding().In(v.state) {
		commands = append(commands, text.Shorten(e.secrets().Mask(verdict.Command), 100))
	}
	switch v.state {
	case task.Pass:
		v.text = "passed (" + text.List(commands) + ")"
	case task.Fail:
		v.text = "FAILED (" + text.List(commands) + ")"
	case task.Stale:
		v.text = "not verified: the checks last ran on other content than this commit's"
	default:
		v.text = "not verified"
	}
	if why := text.OneLine(string(e.request.Unverified)); why != "" {
		v.text = fmt.Sprintf("not verified at handoff (%s); last known: %s", why, strings.TrimPrefix(v.text, "not verified: "))
		v.text = strings.TrimSuffix(v.text, "; last known: not verified")
	}
	return v
}

// commit writes the generated files and makes the one commit. It returns a line
// if git or a hook refused.
func (e *ending) commit(ctx context.Context) (refusal *Line, err error) {
	var work []worktree.Change
	content := e.code.Content
	if e.choice == workCommit {
		work = slices.DeleteFunc(slices.Clone(e.work), func(c worktree.Change) bool { return c.InsideOnly })
	} else if len(e.work) > 0 {
		if content, err = e.tree.CommitContent(ctx, e.position.Head, e.generatedFiles(ctx)); err != nil {
			return nil, err
		}
	}
	e.verified = e.judge(ctx, content)
	p, generated, err := e.writeGenerated(ctx)
	if err != nil || len(work)+len(generated) == 0 {
		return nil, err
	}
	message, err := e.message(p, len(work) > 0)
	if err != nil {
		return nil, err
	}
	e.lendIdentity()
	plan := worktree.CommitPlan{Message: e.trailers(p).AppendTo(message), Changes: slices.Concat(work, generated), Only: len(work) == 0, HookOutput: e.env.Progress}
	before := e.position.Head
	err = e.tree.Commit(ctx, plan)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		l := warnLine("commit", "mend that, then "+e.again()+"; --commit-message M gives another message", "git or one of its hooks refused the commit: %s", text.Shorten(failed.Reason(), 200))
		return &l, nil
	} else if err != nil {
		return nil, err
	}
	if err := e.correctCommit(ctx); err != nil {
		return nil, err
	}
	changes, err := e.commits().Changes(ctx, before, e.position.Head)
	e.committed = len(changes)
	return nil, err
}

// writeGenerated writes the handoff file and the history, and returns those that
// are to be committed.
func (e *ending) writeGenerated(ctx context.Context) (p *packet.Packet, changes []worktree.Change, err error) {
	p = e.handoffPacket(ctx, e.state, e.code, e.verified.text)
	path, history := e.handoffPath(ctx, e.state.Name), e.Settings(ctx).HistoryFile
	block, err := e.renderBlock(p, e.state)
	if err == nil {
		err = e.writeHandoffFile(ctx, path, block)
	}
	if err == nil && history != "" {
		err = e.appendHistory(history, p)
	}
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return nil, nil, err
	} else if err != nil {
		return nil, nil, fault.Environment("handoff-file", "cannot write the handoff: %w", err).Hint("mend that, or choose another file: git config session.handoffFile PATH")
	}
	var paths []string
	if e.isHandoffCommitted(ctx, path) {
		paths = append(paths, path)
	}
	if history != "" && !e.tree.IsIgnored(ctx, history) {
		paths = append(paths, history)
	}
	changes, err = e.tree.Differing(ctx, e.position.Head, paths)
	return p, changes, err
}

func (e *ending) message(p *packet.Packet, hasWork bool) (string, error) {
	if e.request.CommitMessage != "" {
		return string(e.request.CommitMessage), nil
	}
	p.Handoff.Subject, p.Handoff.Body = splitMessage(p.Progress.Summary)
	if !hasWork {
		p.Handoff.Subject, p.Handoff.Body = handoffOnlySubject, wrapBody(p.Progress.Summary)
	}
	message, err := e.render("commit", p)
	return cmp.Or(strings.TrimSpace(message), p.Handoff.Subject), err
}

// splitMessage makes a subject and a body of a summary. A first line that is too
// long for a subject stays whole in the body.
func splitMessage(summary string) (subject, body string) {
	const maxSubject = 96
	subject, body, _ = strings.Cut(summary, "\n")
	if text.Width(subject) > maxSubject {
		return text.Shorten(text.Wrap(subject, 70)[0], maxSubject) + "…", wrapBody(summary)
	}
	return subject, wrapBody(strings.TrimSpace(body))
}

func wrapBody(body string) string {
	var lines []string
	for line := range strings.SplitSeq(body, "\n") {
		lines = append(lines, text.Wrap(line, 72)...)
	}
	return strings.Join(lines, "\n")
}

func (e *ending) trailers(p *packet.Packet) handoff.Trailers {
	t := handoff.Trailers{Task: p.Task, Session: p.Handoff.Session, Verify: e.verified.state + " " + e.verified.fingerprint}
	if e.request.Unverified != "" {
		t.Verify += " (unverified: " + text.Shorten(string(e.request.Unverified), 200) + ")"
	}
	if len(p.Progress.Next) > 0 {
		t.Next = p.Progress.Next[0].Text
	}
	return t
}

// correctCommit compares what was committed with what the commit says of itself.
// If a hook changed the content, the commit is amended to say only what is true.
func (e *ending) correctCommit(ctx context.Context) (err error) {
	if err := e.reposition(ctx); err != nil {
		return err
	}
	content, err := e.tree.CommitContent(ctx, e.position.Head, e.generatedFiles(ctx))
	if err != nil {
		return err
	}
	if e.code, err = e.scan(ctx); err != nil {
		return err
	}
	actual := e.judge(ctx, content)
	if actual == e.verified {
		return nil
	}
	e.tell(nil, "The commit holds other content than the work tree did, perhaps through a hook; its handoff is corrected.")
	e.verified = actual
	p, generated, err := e.writeGenerated(ctx)
	if err != nil {
		return err
	}
	message, err := e.tree.Message(ctx, e.position.Head)
	if err != nil {
		return err
	}
	plan := worktree.CommitPlan{Message: e.trailers(p).Replace(message), Changes: generated, Only: true, Amend: true, HookOutput: e.env.Progress}
	if err := e.tree.Commit(ctx, plan); err != nil {
		return err
	}
	return e.reposition(ctx)
}
