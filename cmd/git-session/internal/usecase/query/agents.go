package query

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// A presence is a recent conversation in a worktree, with the task that it is on.
type presence struct {
	*conversation.Conversation
	task, worktree string
}

// presences returns the latest conversation of each worktree in the last day, and the others there that
// have not ended.
func presences(ctx context.Context, w *workspace.Workspace) (found []presence, err error) {
	const recent, perWorktree = 24 * time.Hour, 4
	logs, isOn := transcript.Open(ctx, w)
	if !isOn {
		return nil, nil
	}
	for _, c := range logs.Recent(ctx, recent) {
		p := presence{Conversation: c, worktree: trail.WorktreePath(w, c.Place.Worktree)}
		before := len(list.Where(found, func(other presence) bool { return other.worktree == p.worktree }))
		isOver := c.Activity == conversation.Ended || c.IsCleared
		isHidden := before > 0 && isOver
		if c.IsEmpty() || p.worktree == "" || before == perWorktree || isHidden {
			continue
		}
		if p.task, err = w.TaskOfBranch(ctx, c.Place.Branch); err != nil {
			return nil, err
		}
		p.task = cmp.Or(p.task, strings.TrimPrefix(c.Place.Branch, conversation.AnyBranch), filepath.Base(p.worktree))
		found = append(found, p)
	}
	return found, nil
}

// addTo puts a conversation in its task's row. With words, that has what it waits on, and how to go on.
func (p presence) addTo(row *board.Summary, now time.Time, withWords bool) {
	agent := board.AgentOf(p.Conversation, p.worktree, now)
	if withWords {
		if resume := registry.Named(p.Agent).ResumeCommand(p.ID); resume != "" && p.worktree == row.Repository {
			agent.Resume = resume
		} else if resume != "" {
			agent.Resume = text.UserShell.In(p.worktree, resume)
		}
		if p.Activity == conversation.Waiting && !p.SaidEarlier {
			agent.Question = text.Ending(text.OneLine(p.Said), 200)
		}
	}
	row.Agents = append(row.Agents, agent)
	if row.Branch == "" { // it has no records
		row.Branch = strings.TrimPrefix(p.Place.Branch, conversation.AnyBranch)
		row.Worktree = p.worktree
	}
}
