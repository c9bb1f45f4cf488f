package trail

import (
	"context"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/store"
)

// releasedDir is where release 0f72148 keeps trails: in each worktree's git directory, with a
// file for each conversation and branch.
const releasedDir = "trail"

type releasedTrail struct {
	conversation.Trail
	Conversation string `json:"conversation"`
	Branch       string `json:"branch"`
}

// CarryOver turns the trails that an earlier release left in a worktree into logs.
func (s Store) CarryOver(ctx context.Context, dir *store.Dir, worktree string) error {
	for _, name := range dir.List(releasedDir) {
		file := releasedDir + "/" + name
		if old, err := store.ReadJSON[releasedTrail](dir, file); err == nil && !old.At.IsZero() {
			if err := s.Append(ctx, old.events(worktree)...); err != nil {
				return err
			}
		}
		if err := dir.Remove(file); err != nil {
			return err
		}
	}
	dir.RemoveIfEmpty(releasedDir)
	return nil
}

// events all have the time of its last one, which is the only time that it holds.
func (t releasedTrail) events(worktree string) (events []conversation.Event) {
	add := func(e conversation.Event) {
		e.At = t.At
		e.ID = SafeID(t.Conversation)
		e.Agent = t.Agent
		e.Place = conversation.Place{Worktree: worktree, Branch: t.Branch}
		events = append(events, e)
	}
	reply := conversation.Event{Kind: conversation.Reply, Text: t.Said, Activity: conversation.Waiting}
	for i, prompt := range t.Asked {
		if i == len(t.Asked)-1 && t.SaidEarlier {
			add(reply)
		}
		add(conversation.Event{Kind: conversation.Prompt, Text: prompt, Activity: conversation.Working})
		if i == 0 && len(t.Asked) == 4 {
			add(conversation.Event{Kind: conversation.Gap, Text: "an earlier release kept only the first message and the last three"})
		}
	}
	if len(t.Plan) > 0 {
		add(conversation.Event{Kind: conversation.Plan, Steps: t.Plan})
	}
	if len(t.Files) > 0 {
		add(conversation.Event{Kind: conversation.Edit, Files: t.Files})
	}
	for _, ran := range t.Commands {
		add(conversation.Event{Kind: conversation.Command, Text: ran.Command, ExitCode: ran.ExitCode})
	}
	if t.Said != "" && (!t.SaidEarlier || len(t.Asked) == 0) {
		add(reply)
	}
	if events != nil {
		add(conversation.Event{Kind: conversation.Status, Activity: t.State.Activity()})
	}
	return events
}

// EraseReleased deletes those trails instead.
func EraseReleased(dir *store.Dir) error { return dir.Remove(releasedDir) }
