package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

// Span gives a length of time at the precision that a person wants.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/day)
}

// Ago says how long before now something was. Clocks differ between machines, so
// the future reads as "just now".
func Ago(then, now time.Time) string {
	if now.Sub(then) < time.Minute {
		return "just now"
	}
	return Span(now.Sub(then)) + " ago"
}

// ParseSpan reads "45m", "1h30m", "2d" or "3 days".
func ParseSpan(typed string) (time.Duration, bool) {
	typed = strings.ReplaceAll(strings.ToLower(typed), " ", "")
	if span, err := time.ParseDuration(typed); err == nil {
		return span, span >= 0
	}
	digits := strings.TrimRightFunc(typed, unicode.IsLetter)
	count, err := strconv.ParseUint(digits, 10, 13)
	unit, known := map[string]time.Duration{
		"sec": time.Second, "second": time.Second, "min": time.Minute, "minute": time.Minute, "hour": time.Hour,
		"d": day, "day": day, "w": 7 * day, "week": 7 * day,
	}[strings.TrimSuffix(typed[len(digits):], "s")]
	return time.Duration(count) * unit, err == nil && known
}

// ParseTimestamp reads an ISO 8601 date, with or without a time and a zone.
func ParseTimestamp(typed string, zone *time.Location) (time.Time, bool) {
	typed = strings.Replace(typed, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05 -0700", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, typed, zone); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// ParseTimeOfDay reads "15:30" or "3pm" as that time on the day of now.
func ParseTimeOfDay(typed string, now time.Time) (time.Time, bool) {
	typed = strings.ReplaceAll(strings.ToLower(typed), " ", "")
	for _, layout := range []string{"15:04", time.TimeOnly, "3:04pm", "3pm"} {
		if at, err := time.Parse(layout, typed); err == nil {
			return time.Date(now.Year(), now.Month(), now.Day(), at.Hour(), at.Minute(), at.Second(), 0, now.Location()), true
		}
	}
	return time.Time{}, false
}
