package session

import (
	"context"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
)

// Offer asks, on a terminal, what only the user may decide about a packet that
// they have just read.
func (s *Session) Offer(ctx context.Context, attention []packet.Attention) error {
	if s.env.Terminal == nil {
		return nil
	}
	state, err := s.state(ctx)
	if err != nil {
		return err
	}
	if state.Pause != nil && strings.EqualFold(state.Pause.Pause.Reason, packet.ReasonCredits) {
		goOn, err := s.env.Terminal.Confirm(ctx, "This task was paused for lack of credits. Go on?")
		if err == nil && !goOn {
			return fault.Refused("paused", "still paused").Hint("to go on: git session start --yes")
		}
		if err == nil {
			_, err = s.writeOne(ctx, goingOn)
		}
		return err
	}
	if packet.Has(attention, "not-ended") && packet.Has(attention, "uncommitted") {
		choice, err := s.env.Terminal.Choose(ctx, "What about the uncommitted work? Enter leaves it.", leftoverCommit, leftoverStash, leftoverDiscard)
		if err != nil {
			return err
		}
		return s.settleLeftovers(ctx, choice)
	}
	return nil
}
