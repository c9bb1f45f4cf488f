package text

import (
	"fmt"
	"time"
)

// Span gives a length of time at the precision that a person wants.
func Span(d time.Duration) string {
	const day = 24 * time.Hour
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
