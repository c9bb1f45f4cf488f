package session

import (
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/templates"
)

const recentCommits = 5

// gather collects the facts for the current task's packet. What the notes and the
// history say is read while git looks at the work tree.
func (s *Session) gather(ctx context.Context) (*packet.Facts, *worktree.Scan, error) {
	s.beginSurvey(ctx)
	state, err := s.state(ctx)
	if err != nil {
		return nil, nil, err
	}
	f := s.baseFacts(state)
	if err := s.gatherRecords(ctx, f); err != nil {
		return nil, nil, err
	}
	s.gatherHistory(ctx, f)
	checks := s.checks(ctx, state)
	for _, approval := range s.pendingApprovals(ctx, checks) {
		f.Untrusted = append(f.Untrusted, approval.What)
	}
	for _, problem := range s.Settings(ctx).Problems {
		f.Other = append(f.Other, packet.Attention{Code: problem.Code, Text: problem.Message, Fix: problem.Fix})
	}

	_, _ = templates.BuiltIn("packet") // parsed while git is still busy; render reports any error
	code, err := s.scanFor(ctx, f)
	if err != nil {
		return nil, nil, err
	}
	s.gatherCode(ctx, f, code, checks)
	f.Sync, f.FetchedAt, err = s.syncState(ctx, code.Status)
	return f, code, err
}

// baseFacts are those that take no work.
func (s *Session) baseFacts(state *task.State) *packet.Facts {
	located := make(map[string]string)
	return &packet.Facts{
		Now: s.env.Now(), State: state, Position: s.position, Session: s.currentSessionID(), Worktree: s.worktreeID(),
		ToUser: s.toUser,
		Locate: func(path string) string {
			if _, known := located[path]; !known {
				if located[path] = ""; local.IsWorkTreePath(path) && s.files.Exists(path) {
					located[path] = path
				}
			}
			return located[path]
		},
	}
}

// scanFor reads changed files only if some record depends on their contents.
func (s *Session) scanFor(ctx context.Context, f *packet.Facts) (*worktree.Scan, error) {
	if f.State.IsBoundToCode() || len(f.Ancestors) > 0 {
		return s.scan(ctx)
	}
	survey, err := s.takeSurvey(ctx)
	if err != nil {
		return nil, err
	}
	return survey.Unread(s.generatedFiles(ctx)), nil
}

func (s *Session) gatherRecords(ctx context.Context, f *packet.Facts) error {
	lessons, err := s.journal.Read(ctx, journal.Memory)
	if err != nil {
		return err
	}
	f.Memory = task.Memory(lessons)

	unreadable, err := s.journal.Read(ctx, journal.Unreadable)
	if err != nil {
		return err
	}
	for _, r := range unreadable {
		if r.Kind == journal.Newer {
			f.Newer++
		} else {
			f.Damaged++
		}
	}
	for _, step := range f.State.Steps {
		if step.Current().Step.State == record.StepDone {
			continue
		}
		if step, err = s.step(ctx, step.Key); err != nil { // another task may have finished it
			return err
		} else if current := step.Current(); current.Step.State != record.StepDone {
			f.Unfinished = append(f.Unfinished, current)
		}
	}
	f.Ancestors, err = s.ancestors(ctx, f.State)
	return err
}

func (s *Session) gatherCode(ctx context.Context, f *packet.Facts, code *worktree.Scan, checks []task.Check) {
	f.Code, f.Uncommitted = code, worktree.Paths(uncommittedWork(f.State, code))
	f.Verdicts = f.State.Verify(checks, code)
	f.ChangedSince = make(map[string][]string)
	for i, v := range f.Verdicts {
		if v.State == task.Stale {
			f.ChangedSince[v.Run.ID] = s.changedSinceRun(ctx, v, code)
		}
		if masked := s.secrets().Mask(v.Command); masked != v.Command {
			f.Verdicts[i].Command = masked
		}
	}
	f.Causes = make(map[string]string)
	for _, item := range f.State.Open(code) {
		if item.State(code) == task.Stale {
			f.Causes[item.Key] = s.whyStale(ctx, item, code)
		}
	}
}

// uncommittedWork is what differs from HEAD, less the files that we generate and
// the untracked ones that checks do.
func uncommittedWork(state *task.State, code *worktree.Scan) []worktree.Change {
	outputs := make(map[record.File]bool)
	for _, f := range state.Outputs() {
		outputs[f] = true
	}
	return slices.DeleteFunc(slices.Clone(code.Work), func(c worktree.Change) bool {
		return c.Untracked && outputs[record.File{Path: c.Path, Blob: code.Blob(c.Path)}]
	})
}

// whyStale names the first changed file, and the commit or edit that changed it.
func (s *Session) whyStale(ctx context.Context, item *task.Item, code *worktree.Scan) string {
	changed := task.Changed(item.Current().Files, code)
	if len(changed) == 0 {
		return "the code has changed"
	}
	first := changed[0]
	why := first.Path + " changed"
	if code.Blob(first.Path) == "" {
		why = first.Path + " was deleted"
		if renamed := code.PathOf(first.Blob); renamed != "" {
			why = first.Path + " was renamed to " + renamed
		}
	}
	if code.IsDirty(first.Path) {
		why += " in an uncommitted edit"
	} else if commits, _ := s.commits().Between(ctx, item.Current().Commit, s.position.Head); commits != nil {
		if i := slices.IndexFunc(commits, func(c worktree.Commit) bool { return slices.Contains(c.Files, first.Path) }); i >= 0 {
			why += fmt.Sprintf(" in %s, %q", record.Short(commits[i].ID), text.Shorten(commits[i].Subject, 60))
		}
	}
	if slices.Contains(item.Current().Dirty, first) && item.Current().Commit == s.position.Head && !code.IsDirty(first.Path) {
		why = first.Path + " lacks the uncommitted edit that it was done with"
	}
	if len(changed) > 1 {
		why += "; also " + text.List(record.Paths(changed[1:]))
	}
	return why
}
