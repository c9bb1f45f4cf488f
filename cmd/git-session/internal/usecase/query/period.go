package query

import (
	"cmp"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// A period selects records and commits by their time. Either end may be zero, for none.
type period struct {
	since, until time.Time
	// afterClock is set for "since the handoff", which has to be exact.
	afterClock int64
}

func (p period) holds(at time.Time) bool {
	return !at.Before(p.since) && (p.until.IsZero() || at.Before(p.until))
}

func (p period) holdsRecord(r *record.Record) bool { return p.holds(r.At) && r.Clock > p.afterClock }

// parsePeriod takes a day that is given as the end to be inside. State may be nil, where
// there is no current task.
func parsePeriod(since, until string, state *task.State, now time.Time) (p period, err error) {
	if strings.EqualFold(since, "handoff") && state != nil {
		handoff := cmp.Or(state.End, state.Handoffs.Latest(), new(record.Record))
		p.afterClock = handoff.Clock
		p.since = handoff.At
	} else if p.since, _, err = parseMoment(since, "--since", now); err != nil {
		return p, err
	}
	end, isDay, err := parseMoment(until, "--until", now)
	switch {
	case isDay:
		p.until = end.AddDate(0, 0, 1)
	case !end.IsZero():
		p.until = end.Add(time.Second)
	}
	if err == nil && !p.until.IsZero() && !p.since.Before(p.until) {
		return p, fault.Usage("bad-time", "--since %s is after --until %s", since, until).Hint("use --since %s --until %s", text.Quote(until), text.Quote(since))
	}
	return p, err
}

func parseMoment(typed, flag string, now time.Time) (at time.Time, isDay bool, err error) {
	typed = text.Normal(typed)
	if span, ok := text.ParseSpan(strings.TrimSuffix(typed, " ago")); ok {
		return now.Add(-span).Truncate(time.Second), false, nil
	}
	if at, ok := text.ParseTimestamp(typed, now.Location()); ok {
		return at, len(typed) == len(time.DateOnly), nil
	}
	if at, ok := text.ParseTimeOfDay(typed, now); ok {
		return at, false, nil
	}
	for daysAgo := range 8 {
		day := startOfDay(now).AddDate(0, 0, -daysAgo)
		isNamed := daysAgo < 2 && strings.EqualFold(typed, []string{"today", "yesterday"}[daysAgo])
		if isNamed || strings.EqualFold(typed, day.Weekday().String()) {
			return day, true, nil
		}
	}
	if typed == "" {
		return time.Time{}, false, nil
	}
	return at, false, fault.Usage("bad-time", "cannot read the time %q", typed).Hint("use %s 2d, %[1]s yesterday, %[1]s monday or %[1]s 2026-03-02", flag)
}

func startOfDay(at time.Time) time.Time {
	return time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, at.Location())
}

// isByAuthor looks for a piece of a name, an address or an agent's name, as git log does.
func isByAuthor(wanted string, names ...string) bool {
	return wanted == "" || strings.Contains(strings.ToLower(text.Normal(strings.Join(names, " "))), strings.ToLower(text.Normal(wanted)))
}
