package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// CloseRequest finishes a task.
type CloseRequest struct {
	Abandon Text   `json:"abandon,omitempty" placeholder:"WHY" help:"Give the task up, whatever its state."`
	At      string `json:"at,omitempty" placeholder:"COMMIT" help:"The commit that the task was merged as. It is judged by that content, and gets a digest."`
}

// CloseTask closes the task if it meets the definition of done, and else lists
// what is missing.
func (s *Session) CloseTask(ctx context.Context, request CloseRequest) (*Report, error) {
	if err := s.accept(&request); err != nil {
		return nil, err
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	if len(v.state.Records) == 0 {
		return nil, fault.Usage("not-found", "nothing is recorded for %s", v.state.Name).Hint("git session tasks")
	}
	closing := record.Record{Kind: record.KindClose, Body: record.Body{Reason: string(request.Abandon)}}
	var code task.Code = v.code
	if request.At != "" {
		if closing.Commit, _ = s.repo.Resolve(ctx, request.At+"^{commit}"); closing.Commit == "" {
			return nil, fault.Usage("not-found", "%q names no commit", request.At).Hint("git log --oneline")
		}
		code = s.codeAt(ctx, v.state, closing.Commit)
	}
	if closed := v.state.Closed; closed != nil {
		closing.Reason = cmp.Or(closing.Reason, closed.Reason)
	} else if request.Abandon == "" {
		if v.report.Add(v.missingForDone(ctx, code)...); v.report.Error != nil {
			return v.report, nil
		}
	}
	if closed := v.state.Closed; closed == nil || request.At != "" && closed.Commit != closing.Commit || closed.Reason != closing.Reason {
		closing.Text = digestOf(v.state, closing.Reason)
		if err := v.record(ctx, func(d *draft) error { return d.add(closing) }); err != nil {
			return nil, err
		}
	}
	v.report.Add(okLine("close", "%s is closed: %s", v.state.Name, v.state.Status(code)))
	if work := worktree.Paths(uncommittedWork(v.state, v.code)); len(work) > 0 && request.At == "" {
		v.report.Add(line(Skip, "commit", "git add -A, then git commit", "it was judged with work that is in no commit yet: %s", text.List(work)))
	}
	if request.At != "" {
		v.report.Add(okLine("digest", "its digest is on %s", record.Short(closing.Commit)))
	} else if l, err := v.withdrawHandoffFile(ctx); err != nil {
		v.report.Add(line(Skip, "handoff", "git session close", "the handoff file is still in the branch's diff: %v", err))
	} else if l != nil {
		v.report.Add(*l)
	}
	v.releaseCarried(ctx)
	if s.remotes().Notes != "" {
		s.env.Hint("to push the branch and the notes: git session end")
	}
	return v.report, nil
}

// missingForDone lists what stands between the task and the definition of done.
func (v *taskView) missingForDone(ctx context.Context, code task.Code) []Line {
	var lines []Line
	unmet := make(map[string]bool)
	for _, criterion := range v.state.Unmet(code) {
		key := record.ItemKey(v.state.Name, criterion)
		lines, unmet[key] = append(lines, warnLine("acceptance", "git session done "+record.Short(key), "criterion not marked done: %s", criterion)), true
	}
	for _, item := range v.state.Items {
		if state := item.State(code); state != task.Done && state != task.Skipped && !unmet[item.Key] {
			id := record.Short(item.Key)
			lines = append(lines, warnLine("items", fmt.Sprintf("git session done %s, or git session skip %[1]s WHY", id), "item is %s: %s", strings.Replace(state, task.Todo, "to do", 1), item.First.Text))
		}
	}
	for _, q := range v.state.Questions {
		if q.IsBlocking() {
			lines = append(lines, warnLine("questions", "git session answer "+record.Short(q.ID)+" ANSWER", "blocking question: %s", q.Text))
		}
	}
	switch verdicts := v.state.Verify(v.checks(ctx, v.state), code); {
	case len(verdicts) == 0:
		lines = append(lines, warnLine("verify", "git session verify -- COMMAND", "no check has passed, and none is configured"))
	case verdicts.State() != task.Pass:
		lines = append(lines, warnLine("verify", "git session verify", "no current pass: verify is %s", verdicts.State()))
	}
	return lines
}

// digestOf is what a reader of the merged history wants to know of a task.
func digestOf(state *task.State, abandoned string) string {
	lines := []string{"Task done"}
	if abandoned != "" {
		lines[0] = "Task abandoned"
	}
	add := func(label, value string) {
		if value != "" && len(lines) < 24 {
			lines = append(lines, label+": "+text.Shorten(text.OneLine(value), 240))
		}
	}
	goal := state.Brief().Goal
	if goal == "" && state.Goal != nil {
		goal = state.Goal.Text
	}
	add("Goal", goal)
	if h := state.Handoffs.Latest(); h != nil {
		add("Last handoff", h.Text)
	}
	if len(state.Items) > 0 {
		add("Checklist", packet.ChecklistOf(state, nil, nil).Counts.String())
	}
	for _, decision := range state.Decisions {
		add("Decided", decision.Statement())
	}
	for _, tried := range state.List(record.KindTried) {
		add("Tried", tried.Text)
	}
	return strings.Join(lines, "\n")
}

// releaseCarried deletes the carried snapshots whose work this worktree has had.
func (v *taskView) releaseCarried(ctx context.Context) {
	for _, end := range v.state.Carried {
		if v.state.HoldsCarried(end, v.worktreeID()) && v.remotes().Notes != "" {
			v.dropCarried(ctx, []string{end.End.Carried})
		}
	}
}
