package session

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
)

// ShowRequest names one record.
type ShowRequest struct {
	ID string `arg:"" help:"The id of a record or an item, or a piece of its text."`
}

// Shown is a record, with the later ones that are about it.
type Shown struct {
	packet.Entry
	Later []packet.Entry `json:"later"`
}

// Show returns one record whole.
func (s *Session) Show(ctx context.Context, request ShowRequest) (*Shown, error) {
	found, among, err := s.findRecord(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	later := slices.DeleteFunc(slices.Clone(among), func(r *record.Record) bool { return r.Clock <= found.Clock || !isAbout(r, found) })
	shown := &Shown{packet.Whole(found, s.env.Now()), packet.WholeEntries(later, s.env.Now())}
	shown.Flag = flagsFor(among)[found.ID]
	return shown, nil
}

func isAbout(r, other *record.Record) bool {
	return r.Target == other.ID || r.Kind.IsItem() && other.Kind.IsItem() && r.Key == other.Key
}

// findRecord looks in the current task and then everywhere. It also returns the
// records that it searched.
func (s *Session) findRecord(ctx context.Context, wanted string) (found *record.Record, among []*record.Record, err error) {
	const listing = "git session log --all lists them"
	state, err := s.state(ctx)
	if err != nil {
		return nil, nil, err
	}
	if found, err = resolveRecord(wanted, state.Records, listing); !isNotFound(err) {
		return found, state.Records, err
	}
	if among, err = s.journal.All(ctx); err != nil {
		return nil, nil, err
	}
	unreadable, err := s.journal.Read(ctx, journal.Unreadable)
	if err != nil {
		return nil, nil, err
	}
	found, err = resolveRecord(wanted, slices.Concat(among, unreadable), listing)
	return found, among, err
}
