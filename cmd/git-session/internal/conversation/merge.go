package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/text"
)

// InOrder sorts events by time. Those of one moment stay as they were written. What both a hook and
// the transcript tell of is there once, as the hook saw it.
func InOrder(events []Event) []Event {
	events = slices.SortedStableFunc(slices.Values(events), func(a, b Event) int { return a.At.Compare(b.At) })
	transcribed := make(map[string][]int)
	for i, e := range events {
		if e.Origin == Transcribed && e.gist() != "" {
			transcribed[e.gist()] = append(transcribed[e.gist()], i)
		}
	}
	if len(transcribed) == 0 {
		return events
	}
	for i, e := range events {
		twins := transcribed[e.gist()]
		if e.Origin == Transcribed || len(twins) == 0 {
			continue
		}
		distance := func(i int) time.Duration { return events[i].At.Sub(e.At).Abs() }
		nearest := slices.MinFunc(twins, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
		transcribed[e.gist()] = slices.DeleteFunc(twins, func(twin int) bool { return twin == nearest })
		events[i].ExitCode = cmp.Or(e.ExitCode, events[nearest].ExitCode)
		events[nearest].Kind = ""
	}
	return slices.DeleteFunc(events, func(e Event) bool { return e.Kind == "" })
}

// gist is what two sources would both say of an event. It is empty where a repeat does no harm.
func (e Event) gist() string {
	switch e.Kind {
	case Prompt, Reply, Summary, Command, Edit:
		return string(e.Kind) + text.OneLine(e.Text) + strings.Join(e.Files, "\n")
	case Commit:
		return string(e.Kind)
	default:
		return ""
	}
}
