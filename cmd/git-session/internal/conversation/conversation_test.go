package conversation

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

var morning = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// play folds events that come a second apart, from some minutes into the morning.
func play(id string, minute int, events ...Event) *Conversation {
	events = slices.Clone(events)
	for i := range events {
		events[i].ID = id
		events[i].At = morning.Add(time.Duration(minute)*time.Minute + time.Duration(i)*time.Second)
		if events[i].Branch == "" {
			events[i].Branch = "work"
		}
	}
	return Fold(events)
}

var (
	ask     = Event{Kind: Prompt, Text: "Do it", Activity: Working}
	answer  = Event{Kind: Reply, Text: "Done", Activity: Waiting}
	limit   = Event{Kind: Status, Activity: RateLimited}
	exit    = Event{Kind: Exit}
	editA   = Event{Kind: Edit, Files: []string{"a"}}
	editB   = Event{Kind: Edit, Files: []string{"b"}}
	commits = Event{Kind: Commit, Commit: "c1"}
)

func TestActivity(t *testing.T) {
	gone := Event{Kind: Start, Process: Process{ID: 7, Machine: "here"}}
	elsewhere := Event{Kind: Start, Process: Process{ID: 7, Machine: "there"}}
	for name, c := range map[string]struct {
		events   []Event
		later    time.Duration
		want     Activity
		isCutOff bool
	}{
		"in mid-turn":            {[]Event{ask}, time.Minute, Working, false},
		"silent for hours":       {[]Event{ask}, 3 * time.Hour, Unknown, true},
		"answered":               {[]Event{ask, answer}, 3 * time.Hour, Waiting, false},
		"closed":                 {[]Event{ask, answer, exit}, 0, Ended, false},
		"closed in mid-turn":     {[]Event{ask, {Kind: Exit, Activity: Unknown}}, 0, Ended, true},
		"closed after a limit":   {[]Event{ask, limit, exit}, 0, RateLimited, true},
		"reopened after a limit": {[]Event{ask, limit, exit, {Kind: Start}}, 0, RateLimited, true},
		"gone on after a limit":  {[]Event{ask, limit, ask, answer}, 0, Waiting, false},
		"interrupted":            {[]Event{ask, {Kind: Status, Activity: Interrupted}, exit}, 0, Interrupted, false},
		"killed":                 {[]Event{gone, ask}, 0, Ended, true},
		"on another machine":     {[]Event{elsewhere, ask}, 0, Working, false},
	} {
		got := play("c", 0, c.events...)
		got.Observe(morning.Add(c.later), "here", func(int) bool { return false })
		if got.Activity != c.want || got.IsCutOff != c.isCutOff {
			t.Errorf("%s: %s, cut off %t", name, got.Activity, got.IsCutOff)
		}
	}
}

func TestSelect(t *testing.T) {
	question := func(id string, minute int) *Conversation { return play(id, minute, ask, answer) }
	for name, c := range map[string]struct {
		newestFirst []*Conversation
		onMain      bool
		uncommitted string
		committed   string
		want        string // main, predecessor and first
	}{
		"a question":                {[]*Conversation{question("q", 0)}, false, "", "", "q - -"},
		"work before questions":     {[]*Conversation{question("q", 1), play("w", 0, ask, editA, commits, answer)}, false, "", "", "w - -"},
		"finished on main":          {[]*Conversation{play("w", 0, ask, editA, commits, answer)}, true, "", "", "- - -"},
		"uncommitted on main":       {[]*Conversation{play("x", 1, ask, editB, commits, answer), play("w", 0, ask, editA, answer)}, true, "a", "", "w - w"},
		"gone on with":              {[]*Conversation{play("x", 1, ask, editA, answer), play("w", 0, ask, editA, limit)}, true, "a", "", "x w x"},
		"cut off, then committed":   {[]*Conversation{play("w", 0, ask, editA, limit)}, false, "", "a", "w - -"},
		"another file is committed": {[]*Conversation{play("w", 0, ask, editA, limit)}, false, "a", "b", "w - w"},
		"cut off before any edit":   {[]*Conversation{question("q", 1), play("w", 0, ask, limit)}, true, "", "", "w - w"},
		"still running":             {[]*Conversation{play("w", 0, ask, editA)}, false, "a", "", "w - -"},
		"handed off":                {[]*Conversation{play("w", 0, ask, editA, answer, Event{Kind: Handoff})}, false, "a", "", "w - -"},
		"cleared":                   {[]*Conversation{play("w", 0, ask, editA, answer, Event{Kind: Clear})}, false, "a", "", "- - -"},
		"committed elsewhere":       {[]*Conversation{play("w", 0, ask, editA, Event{Kind: Commit, Place: Place{Branch: "x"}}, answer)}, false, "", "", "- - -"},
	} {
		s := Select(c.newestFirst, Reader{
			Branches:        []string{"work"},
			OnDefaultBranch: c.onMain,
			Uncommitted:     NewPaths(strings.Fields(c.uncommitted)),
			CommitsSince: func(time.Time) []LaterCommit {
				if c.committed == "" {
					return nil
				}
				return []LaterCommit{{ID: "c2", At: morning.Add(time.Hour), Files: NewPaths([]string{c.committed})}}
			},
		})
		var got []string
		for _, chosen := range []*Candidate{s.Main, s.Predecessor, s.First} {
			if chosen == nil {
				got = append(got, "-")
			} else {
				got = append(got, chosen.ID)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestFitAccountsForEveryMessage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var messages []Message
		for i, length := range rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 10), rapid.IntRange(0, 900)), 1, 90).Draw(t, "lengths") {
			messages = append(messages, Message{Text: fmt.Sprint(i, strings.Repeat("語", length))})
		}
		budget := rapid.IntRange(1000, 5000).Draw(t, "budget")
		lines := Fit(messages, budget)
		if Size(lines) > budget {
			t.Fatalf("%d bytes", Size(lines))
		}
		position, longestKept, shortestDropped := 0, 0, 1<<30
		for _, l := range lines {
			if l.Missing > 0 {
				for _, m := range messages[position : position+l.Missing] {
					shortestDropped = min(shortestDropped, len(m.Text))
				}
				position += l.Missing
				continue
			}
			whole := messages[position].Text
			if l.IsClipped == (l.Text == whole) || l.IsClipped && len(whole) <= leastShare {
				t.Fatalf("message %d became %q", position, l.Text)
			}
			if position > 0 && position < len(messages)-sparedAtEnd {
				longestKept = max(longestKept, len(whole))
			}
			position++
		}
		if position != len(messages) || shortestDropped < longestKept || lines[0].Missing+lines[len(lines)-1].Missing > 0 {
			t.Fatalf("%d of %d accounted for; one of %d bytes went, and one of %d stayed", position, len(messages), shortestDropped, longestKept)
		}
	})
}

func TestPruningChangesNothingThatIsShown(t *testing.T) {
	kinds := []Event{
		ask, answer, limit, exit, editA, editB, commits, {Kind: Start}, {Kind: Handoff}, {Kind: Status, Activity: Working},
		{Kind: Summary}, {Kind: Command}, {Kind: Command}, {Kind: Commit, Place: Place{Branch: "x"}},
		{Kind: Plan, Steps: []PlanStep{{ID: "1", Text: "Plan"}}}, {Kind: Step, Steps: []PlanStep{{ID: "1", State: "completed"}}},
	}
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 80).Draw(t, "events")
		for i := range events {
			events[i].At = morning.Add(time.Duration(i) * time.Second)
			events[i].Text = fmt.Sprint(i % 11)
		}
		if whole, pruned := Fold(events), Fold(Prune(events)); !reflect.DeepEqual(whole, pruned) {
			t.Fatalf("%+v became %+v", whole, pruned)
		}
	})
}
