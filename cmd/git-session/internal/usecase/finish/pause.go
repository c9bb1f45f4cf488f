package finish

import (
	"cmp"
	"context"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// PauseRequest makes a save point at once, offline.
type PauseRequest struct {
	Reason workspace.Text `json:"reason,omitempty" placeholder:"R" help:"Why, such as rate-limit or credits."`
	Until  string         `json:"until,omitempty" placeholder:"T" help:"When to go on: 15:30, 45m or a timestamp."`
	Item   string         `json:"item,omitempty" placeholder:"ITEM" help:"The item in hand. The default is the one that this session has taken."`
	Phase  workspace.Text `json:"phase,omitempty" placeholder:"P" help:"How far that item has got."`
	Next   workspace.Text `json:"next,omitempty" placeholder:"TEXT" help:"What to do next."`
	// Automatic marks a save point made by an agent's hook.
	Automatic bool `kong:"-" json:"-"`
	// ByHook marks the pause that a hook makes of a turn that was cut off.
	ByHook bool `kong:"-" json:"-"`
	// IsCompleted reports whether the agent's own plan has an item as done. It may be nil.
	IsCompleted func(item string) bool `kong:"-" json:"-"`
}

// Pause records the save point first, and then takes a snapshot of uncommitted work.
func Pause(ctx context.Context, w *workspace.Workspace, request PauseRequest) (*report.Recorded, error) {
	w.StartStatus(ctx)
	if err := w.Accept(&request); err != nil {
		return nil, err
	}
	until, err := parseUntil(request.Until, w.Env.Now())
	if err != nil {
		return nil, err
	}
	pause := record.Record{Kind: record.KindPause, Text: cmp.Or(string(request.Reason), "paused"), Body: record.Body{Pause: &record.Pause{
		Reason:    string(request.Reason),
		Until:     until,
		Phase:     string(request.Phase),
		Next:      string(request.Next),
		Automatic: request.Automatic,
		ByHook:    request.ByHook,
	}}}
	pause.Pause.ForItem = request.Item != ""
	pause.Files = w.NamedFiles(nil, string(request.Next))
	var name string
	result, err := w.Write(ctx, func(tx *workspace.Tx) error {
		name = tx.State.Name
		if request.Item != "" {
			item, err := tx.State.FindItem(request.Item)
			if err != nil {
				return err
			}
			pause.Key = item.Key
		} else if item := tx.State.TakenBy(tx.Session.Reader(w.WorktreeID())); item != nil {
			if request.IsCompleted == nil || !request.IsCompleted(item.Text()) {
				pause.Key = item.Key
			}
		}
		return tx.Add(pause)
	})
	if err != nil {
		return nil, err
	}
	if left, err := takeSnapshot(ctx, w, name); err != nil {
		result.Notices = append(result.Notices, report.Notice{Text: "the pause is saved, but no snapshot of uncommitted work: " + err.Error()})
	} else if len(left) > 0 {
		result.Notices = append(result.Notices, report.Notice{Text: "the snapshot leaves out " + snapshot.Describe(left)})
	}
	return result, nil
}

func takeSnapshot(ctx context.Context, w *workspace.Workspace, taskName string) (left []snapshot.Skipped, err error) {
	code, err := w.ScanUnread(ctx)
	if err != nil || len(code.Work) == 0 {
		return nil, err
	}
	snapshots, err := snapshot.Open(ctx, w)
	if err != nil {
		return nil, err
	}
	defer snapshots.Close()
	_, left, err = snapshots.Take(ctx, taskName, code.Work)
	return left, err
}

// parseUntil reads a length of time, the next such time of day, or a timestamp.
func parseUntil(typed string, now time.Time) (time.Time, error) {
	typed = text.Normal(typed)
	if typed == "" {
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
