package conversation

import "slices"

// Prune drops the events that later ones have replaced: all but the latest commands, summary and
// plan, and repeated edits and signs of life. The conversation that is left adds up to the same.
func Prune(events []Event) (kept []Event) {
	var seen replaced
	for _, e := range slices.Backward(InOrder(events)) {
		if seen.replaces(e) {
			if e.Activity == "" {
				continue
			}
			e = Event{At: e.At, Kind: Status, ID: e.ID, Agent: e.Agent, Place: e.Place, Activity: e.Activity, Process: e.Process}
		}
		kept = append(kept, e)
	}
	slices.Reverse(kept)
	var activity Activity
	last := len(kept) - 1
	position := -1
	return slices.DeleteFunc(kept, func(e Event) bool {
		position++
		isIdle := e.Kind == Status && e.Activity == Working && activity == Working && position < last
		if e.Activity != "" || e.Kind == Start || e.Kind == Exit {
			activity = e.Activity
		}
		return isIdle
	})
}

// replaced remembers, going back in time, what later events have said.
type replaced struct {
	commands []string
	edits    map[EditedFile]bool
	summary  bool
	plan     bool
}

func (r *replaced) replaces(e Event) (isReplaced bool) {
	switch e.Kind {
	case Command:
		isReplaced = len(r.commands) == maxCommands || slices.Contains(r.commands, e.Text)
		if !isReplaced {
			r.commands = append(r.commands, e.Text)
		}
	case Summary:
		isReplaced = r.summary
		r.summary = true
	case Plan, Step:
		isReplaced = r.plan
		r.plan = r.plan || e.Kind == Plan
	case Commit:
		r.edits = nil // it may move the edits before it to another branch
	case Edit:
		if r.edits == nil {
			r.edits = make(map[EditedFile]bool)
		}
		isReplaced = len(e.Files) > 0
		for _, path := range e.Files {
			key := EditedFile{Place: e.Place, Path: path}
			isReplaced = isReplaced && r.edits[key]
			r.edits[key] = true
		}
	default:
	}
	return isReplaced
}

// Shrink drops the oldest events until about excess bytes are gone, by the given measure. The user's
// messages go last, and the first of them never. A gap takes their place.
func Shrink(events []Event, excess int, size func(Event) int) []Event {
	isMessage := func(e Event) bool { return e.Kind == Prompt || e.Kind == Gap }
	recent := len(events) - min(len(events), 100)
	old := slices.DeleteFunc(slices.Clone(events[:recent]), func(e Event) bool {
		if excess <= 0 || isMessage(e) {
			return false
		}
		excess -= size(e)
		return true
	})
	events = append(old, events[recent:]...)
	first := slices.IndexFunc(events, isMessage) + 1
	end := first
	gap := Event{Kind: Gap, Text: "the log was full"}
	for ; excess > 0 && end < len(events)-1; end++ {
		e := events[end]
		excess -= size(e)
		gap.Lost += e.Lost
		if e.Kind == Prompt {
			gap.Lost++
		}
		gap.At, gap.ID, gap.Agent, gap.Place = e.At, e.ID, e.Agent, e.Place
	}
	if end == first {
		return events
	}
	return slices.Replace(events, first, end, gap)
}
