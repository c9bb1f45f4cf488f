package task

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

const shortestID = 4

// A candidate is something that the user can name by id or by text.
type candidate[T any] struct {
	ids   []string // the first is the one shown
	text  string
	value T
}

// resolve finds what the user means: an exact text, else a unique id prefix or
// piece of text. Noun names the kind of thing, and listing the command that
// lists them.
func resolve[T any](wanted string, candidates []candidate[T], noun, listing string) (T, error) {
	normal := text.Normal(wanted)
	loose := text.Loose(wanted)
	byID := func(c candidate[T]) bool {
		return slices.ContainsFunc(c.ids, func(id string) bool { return strings.HasPrefix(id, strings.ToLower(normal)) })
	}
	byPiece := func(c candidate[T]) bool { return loose != "" && strings.Contains(text.Loose(c.text), loose) }
	for _, matches := range []func(candidate[T]) bool{
		func(c candidate[T]) bool { return text.Normal(c.text) == normal },
		func(c candidate[T]) bool { return len(normal) >= record.ShortLength && byID(c) },
		func(c candidate[T]) bool { return text.Loose(c.text) == loose },
		// "5", "add" and "bad" are never ids.
		func(c candidate[T]) bool { return byPiece(c) || len(normal) >= shortestID && byID(c) },
	} {
		found := slices.DeleteFunc(slices.Clone(candidates), func(c candidate[T]) bool { return !matches(c) })
		if len(found) == 1 {
			return found[0].value, nil
		}
		if len(found) > 1 {
			return *new(T), ambiguous(wanted, noun, found)
		}
	}
	return *new(T), fault.Usage(fault.NotFound, "no %s matches %q", noun, text.Shorten(wanted, 80)).Hint("%s", listing)
}

func ambiguous[T any](wanted, noun string, found []candidate[T]) error {
	var choices []string
	for _, c := range list.First(found, 6) {
		choices = append(choices, fmt.Sprintf("%s (%s)", record.Short(c.ids[0]), text.Shorten(text.OneLine(c.text), 50)))
	}
	return fault.Usage("ambiguous", "%q matches %s", text.Shorten(wanted, 80), text.Count(len(found), noun)).Hint("use %s", strings.Join(choices, " or "))
}

// MayBeID reports whether what the user typed could begin an id.
func MayBeID(typed string) bool {
	return len(typed) >= shortestID && strings.Trim(strings.ToLower(typed), "0123456789abcdef") == ""
}
