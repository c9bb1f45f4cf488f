// Package list has the few functions on slices that the standard library lacks. None changes
// the slice that it is given.
package list

import "slices"

// Map converts each value. It never returns nil, since lists in our JSON are never null.
func Map[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}

// Where returns the values for which keep is true.
func Where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(value T) bool { return !keep(value) })
}

// Find returns the first value that matches, or else the zero value.
func Find[T any](all []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i]
	}
	return found
}

// First returns at most count values from the start.
func First[T any](all []T, count int) []T { return all[:min(len(all), count)] }

// Last returns at most count values from the end.
func Last[T any](all []T, count int) []T { return all[max(0, len(all)-count):] }

// OrEmpty returns an empty list for nil.
func OrEmpty[T any](all []T) []T {
	if all == nil {
		return []T{}
	}
	return all
}

// FirstOrAll is [First] for a list whose rest is shown as a count: it never leaves out just one.
func FirstOrAll[T any](all []T, count int) []T {
	if len(all) == count+1 {
		return all
	}
	return First(all, count)
}
