package workspace

import (
	"context"
	"slices"
	"strings"
)

// A Terminal asks the user.
type Terminal interface {
	// Confirm asks a question whose answer is no unless the user says yes.
	Confirm(ctx context.Context, question string) (bool, error)
	// Choose returns the name of one of the choices, or "" if the user picks none.
	Choose(ctx context.Context, question string, choices Choices) (string, error)
}

// A Choice is one answer to a question, and what comes of it.
type Choice struct{ Name, Meaning string }

// Choices are in order of preference, where their names begin alike.
type Choices []Choice

// Match returns the name that an answer begins, or "".
func (choices Choices) Match(answer string) string {
	i := slices.IndexFunc(choices, func(c Choice) bool { return strings.HasPrefix(c.Name, answer) })
	if i < 0 || answer == "" {
		return ""
	}
	return choices[i].Name
}

// Key returns the least that has to be typed for a choice.
func (choices Choices) Key(choice Choice) string {
	for length := 1; length < len(choice.Name); length++ {
		if choices.Match(choice.Name[:length]) == choice.Name {
			return choice.Name[:length]
		}
	}
	return choice.Name
}
