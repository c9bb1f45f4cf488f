package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// chain returns the tasks below a task, nearest first. Two clones can make a
// cycle between them, so it stops at a task that it has seen.
func (s *Session) chain(ctx context.Context, state *task.State) ([]*task.State, error) {
	var chain []*task.State
	for seen := map[string]bool{state.Name: true, "": true}; !seen[state.Parent]; {
		seen[state.Parent] = true
		parent, err := s.stateOf(ctx, state.Parent)
		if err != nil {
			return nil, err
		}
		chain, state = append(chain, parent), parent
	}
	return chain, nil
}

func (s *Session) ancestors(ctx context.Context, state *task.State) ([]packet.Ancestor, error) {
	chain, err := s.chain(ctx, state)
	if err != nil || len(chain) == 0 {
		return nil, err
	}
	ancestors := make([]packet.Ancestor, len(chain))
	for i, ancestor := range chain {
		ancestors[i].State = ancestor
	}
	parent := &ancestors[0]
	tip := s.tipOf(ctx, parent.State)
	parent.Ref = cmp.Or(parent.State.HomeBranch(), parent.State.Name)
	if own, _ := s.repo.Ref(ctx, "refs/heads/"+parent.Ref); own == "" {
		parent.Ref = s.remotes().Fetch + "/" + parent.Ref
	}
	if parent.State.Closed == nil {
		parent.NewCommits, _ = s.commits().Count(ctx, s.position.Head, tip)
	}
	parent.Verdicts = parent.State.Verify(s.checks(ctx, parent.State), s.codeAt(ctx, parent.State, tip))
	return ancestors, nil
}

// tipOf returns the tip of a task's branch, or "" if that is gone.
func (s *Session) tipOf(ctx context.Context, state *task.State) string {
	return s.tree.BranchTip(ctx, cmp.Or(state.HomeBranch(), state.Name), s.remotes().All)
}

// codeAt returns a commit's files, if any record of the task depends on them.
// What cannot be read counts as empty, and so makes those records stale.
func (s *Session) codeAt(ctx context.Context, state *task.State, commit string) task.Code {
	if !state.IsBoundToCode() {
		commit = ""
	}
	code, _ := s.tree.CommitContent(ctx, commit, s.generatedFiles(ctx))
	return code
}

// findParent resolves --on, which may name a task or its branch.
func (s *Session) findParent(ctx context.Context, child, typed string) (*task.State, error) {
	name, err := s.checkTaskName(typed)
	if err != nil {
		return nil, err
	}
	if !s.hasRecords(ctx, name) {
		if s.tree.BranchTip(ctx, name, s.remotes().All) == "" && name != child {
			return nil, fault.Usage("not-found", "no task or branch is named %q", name).Hint("git session tasks --all")
		}
		bound, err := s.taskOfBranch(ctx, name)
		if name = cmp.Or(bound, name); err != nil {
			return nil, err
		}
	}
	parent, err := s.stateOf(ctx, name)
	if err != nil {
		return nil, err
	}
	chain, err := s.chain(ctx, parent)
	names := []string{child, parent.Name}
	for _, below := range chain {
		names = append(names, below.Name)
	}
	if again := slices.Index(names[1:], child); again >= 0 {
		return nil, fault.Usage("cycle", "that would make a cycle: %s", strings.Join(names[:again+2], " on ")).Hint("git session tasks shows the stacks")
	}
	return parent, err
}

// branchFrom makes a branch for a stacked task at its parent's tip, if the user
// asked for one or agrees to it.
func (s *Session) branchFrom(ctx context.Context, parent *task.State, name string, asked bool) (err error) {
	tip := s.tipOf(ctx, parent)
	if existing, _ := s.repo.Ref(ctx, "refs/heads/"+name); !asked && (existing != "" || tip == "" || s.env.Terminal == nil) {
		return nil
	}
	if !asked {
		question := "Make the branch " + name + " at the tip of " + cmp.Or(parent.HomeBranch(), parent.Name) + ", and switch to it?"
		if asked, err = s.env.Terminal.Confirm(ctx, question); !asked || err != nil {
			return err
		}
	}
	if err := s.repo.Command("switch", "--quiet", "--no-track", "--create", name, cmp.Or(tip, "HEAD")).Run(ctx); err != nil {
		return fault.Refused("no-branch", "%w", err).Hint("make the branch yourself, then: git session start %s --on %s", text.Quote(name), text.Quote(parent.Name))
	}
	return s.reposition(ctx)
}

func stackRecord(parent string) record.Record {
	return record.Record{Kind: record.KindStack, Key: parent, Text: "on top of " + parent}
}
