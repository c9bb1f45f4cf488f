package session

import (
	"cmp"
	"context"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// PauseRequest makes a save point at once, offline.
type PauseRequest struct {
	Reason Text   `json:"reason,omitempty" placeholder:"R" help:"Why, such as rate-limit or credits."`
	Until  string `json:"until,omitempty" placeholder:"T" help:"When to go on: 15:30, 45m or a timestamp."`
	Item   string `json:"item,omitempty" placeholder:"ITEM" help:"The item in hand. The default is the first open one."`
	Phase  Text   `json:"phase,omitempty" placeholder:"P" help:"How far that item has got."`
	Next   Text   `json:"next,omitempty" placeholder:"TEXT" help:"What to do next."`
	// Automatic marks a save point made by an agent's hook.
	Automatic bool `kong:"-" json:"-"`
}

// Pause records the save point first, and then takes a snapshot of uncommitted work.
func (s *Session) Pause(ctx context.Context, request PauseRequest) (*Recorded, error) {
	s.beginSurvey(ctx)
	if err := s.accept(&request); err != nil {
		return nil, err
	}
	until, err := parseUntil(request.Until, s.env.Now())
	if err != nil {
		return nil, err
	}
	pause := record.Record{Kind: record.KindPause, Text: cmp.Or(string(request.Reason), "paused"), Body: record.Body{Pause: &record.Pause{
		Reason: string(request.Reason), Until: until, Phase: string(request.Phase), Next: string(request.Next), Automatic: request.Automatic,
	}}}
	var name string
	result, err := s.write(ctx, func(d *draft) error {
		name = d.state.Name
		if request.Item != "" {
			item, err := findItem(d.state, request.Item)
			if pause.Key = item.Key; err != nil {
				return err
			}
		} else if item := d.state.FirstOpen(nil); item != nil {
			pause.Key = item.Key
		}
		return d.add(pause)
	})
	if err != nil {
		return nil, err
	}
	if left, err := s.snapshotUnread(ctx, name); err != nil {
		result.Notices = append(result.Notices, Notice{Text: "the pause is saved, but no snapshot of uncommitted work: " + err.Error()})
	} else if len(left) > 0 {
		result.Notices = append(result.Notices, Notice{Text: "the snapshot leaves out very large files and nested repositories: " + text.List(left)})
	}
	return result, nil
}

func (s *Session) snapshotUnread(ctx context.Context, taskName string) (left []string, err error) {
	survey, err := s.takeSurvey(ctx)
	if err == nil {
		_, left, err = s.snapshot(ctx, taskName, survey.Unread(s.generatedFiles(ctx)).Work)
	}
	return left, err
}

// parseUntil reads a length of time, the next such time of day, or a timestamp.
func parseUntil(typed string, now time.Time) (time.Time, error) {
	if typed = text.Normal(typed); typed == "" {
		return time.Time{}, nil
	}
	if wait, ok := text.ParseSpan(typed); ok {
		return now.Add(wait).UTC().Truncate(time.Second), nil
	}
	if at, ok := text.ParseTimestamp(typed, now.Location()); ok {
		return at.UTC(), nil
	}
	if at, ok := text.ParseTimeOfDay(typed, now); ok {
		if at.Before(now) {
			at = at.AddDate(0, 0, 1)
		}
		return at.UTC(), nil
	}
	return time.Time{}, fault.Usage("bad-time", "cannot read the time %q", text.Shorten(typed, 40)).Hint("use --until 15:30, --until 45m or --until 2026-03-02T15:30:00Z")
}
