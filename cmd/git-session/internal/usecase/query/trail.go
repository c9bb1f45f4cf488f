package query

import (
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/render/dialogue"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// TrailRequest lists, prints or searches the clone's conversations.
type TrailRequest struct {
	ID    string `arg:"" optional:"" help:"A conversation to print whole, by the start of its id."`
	Words string `placeholder:"TEXT" help:"Only what holds all these words, in any order."`
}

// Trail answers a request. The list has the newest first.
func Trail(ctx context.Context, w *workspace.Workspace, request TrailRequest) (*dialogue.List, error) {
	logs, isOn := transcript.Open(ctx, w)
	result := &dialogue.List{Conversations: []dialogue.Row{}, IsOff: !isOn, Words: request.Words}
	if !isOn {
		return result, nil
	}
	all := list.Where(logs.All(ctx), func(c *conversation.Conversation) bool { return !c.IsEmpty() })
	if request.ID != "" {
		named, err := findConversation(all, request.ID)
		if err != nil {
			return nil, err
		}
		all = []*conversation.Conversation{named}
	}
	for _, c := range all {
		row, err := conversationRow(ctx, w, c)
		if err != nil {
			return nil, err
		}
		if request.ID != "" || request.Words != "" {
			row.Events = dialogue.Events(logs.Events(c.ID), request.Words)
		}
		if request.Words == "" || len(row.Events) > 0 {
			result.Conversations = append(result.Conversations, row)
		}
	}
	return result, nil
}

// ForgetTrail deletes one conversation for good.
func ForgetTrail(ctx context.Context, w *workspace.Workspace, id string) (*report.Report, error) {
	logs, _ := transcript.Open(ctx, w)
	named, err := findConversation(logs.All(ctx), id)
	if err != nil {
		return nil, err
	}
	if err := logs.Forget(ctx, named.ID); err != nil {
		return nil, err
	}
	return report.New().Add(report.OK("trail", "conversation %s is deleted here; %s keeps its own copy", named.ShortID(), named.Agent)), nil
}

func findConversation(all []*conversation.Conversation, typed string) (*conversation.Conversation, error) {
	typed = strings.ToLower(strings.Trim(text.Normal(typed), "[] "))
	idOf := func(c *conversation.Conversation) string { return strings.ToLower(cmp.Or(c.ID, conversation.Unnamed)) }
	if exact := list.Find(all, func(c *conversation.Conversation) bool { return idOf(c) == typed }); exact != nil {
		return exact, nil
	}
	found := list.Where(all, func(c *conversation.Conversation) bool { return typed != "" && strings.HasPrefix(idOf(c), typed) })
	switch len(found) {
	case 0:
		return nil, fault.Usage(fault.NotFound, "no conversation here has the id %q", text.Shorten(typed, 60)).Hint("git session trail")
	case 1:
		return found[0], nil
	}
	return nil, fault.Usage("ambiguous", "%s begin with %q: %s", text.Count(len(found), "conversation"), typed, text.List(list.Map(found, idOf))).
		Hint("git session trail %s", text.Quote(found[0].ID))
}

func conversationRow(ctx context.Context, w *workspace.Workspace, c *conversation.Conversation) (dialogue.Row, error) {
	row := dialogue.RowOf(c, w.Env.Now())
	row.Resume = registry.Named(c.Agent).ResumeCommand(c.ID)
	row.Worktree = trail.WorktreePath(w, c.Home().Worktree)
	if row.Branch == "" {
		return row, nil
	}
	name, err := w.TaskOfBranch(ctx, row.Branch)
	row.Task = cmp.Or(name, row.Branch)
	return row, err
}
