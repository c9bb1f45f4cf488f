package session

import (
	"context"
	"fmt"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// What the user may choose for work that an interrupted session left.
const (
	leftoverCommit  = "commit"
	leftoverStash   = "stash"
	leftoverDiscard = "discard"
)

func (r StartRequest) leftover() string {
	switch {
	case r.Commit:
		return leftoverCommit
	case r.Stash:
		return leftoverStash
	case r.Discard:
		return leftoverDiscard
	}
	return ""
}

func (s *Session) settleLeftovers(ctx context.Context, choice string) error {
	if choice == "" {
		return nil
	}
	if op := s.position.Operation; op != "" {
		return fault.Refused("in-progress", "a %s is in progress", op).Hint("%s", packet.FinishOperation(op))
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return err
	}
	work := uncommittedWork(v.state, v.code)
	if len(work) == 0 {
		return nil
	}
	s.lendIdentity()
	count := text.Count(len(work), "file")
	switch choice {
	case leftoverCommit:
		if err = s.reviewNewFiles(work, "committed"); err == nil {
			err = s.tree.Commit(ctx, worktree.CommitPlan{Message: "chore(session): save unfinished work", Changes: work, HookOutput: s.env.Progress})
		}
		s.tell(err, "committed %s", count)
	case leftoverStash:
		err = s.repo.Command("stash", "push", "--quiet", "--include-untracked", "--message", "unfinished work on "+v.state.Name).Run(ctx)
		s.tell(err, "stashed %s; git stash pop brings them back", count)
	case leftoverDiscard:
		var path string
		path, err = s.tree.Discard(ctx, snapshotOwner(v.state.Name), s.position.Head, s.env.Now(), work)
		s.tell(err, "discarded the changes to %s; to get them back: git session start --restore, which applies %s", count, path)
	}
	if err != nil {
		return err
	}
	return s.reposition(ctx)
}

// tell reports a step that succeeded.
func (s *Session) tell(err error, format string, args ...any) {
	if err == nil {
		fmt.Fprintln(s.env.Progress, text.Clean(fmt.Sprintf(format, args...)))
	}
}

func snapshotOwner(taskName string) string { return record.Digest(taskName)[:8] }

// reviewNewFiles lists the untracked files that are about to leave this work
// tree, and stops at a new file that holds a credential.
func (s *Session) reviewNewFiles(work []worktree.Change, fate string) error {
	var untracked []string
	for _, change := range work {
		if change.Untracked {
			untracked = append(untracked, text.OneLine(change.Path))
		}
		if info, err := s.files.Lstat(change.Path); !change.Added || err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := s.files.ReadStart(change.Path, maxFile)
		content, err := text.Decode(data, change.Path)
		if err != nil {
			content = string(data)
		}
		if found := s.secrets().Find(content); len(found) > 0 {
			return fault.Refused("secret", "the new file %s holds what looks like %s, on line %d, and was not %s", change.Path, found[0].Kind, found[0].Line(content), fate).
				Hint("add it to .gitignore; if it is no secret: git config --add session.allowSecret REGEXP")
		}
	}
	if len(untracked) > 0 {
		s.tell(nil, "Untracked files to be %s:\n  %s", fate, strings.Join(untracked, "\n  "))
	}
	return nil
}
