package task

import (
	"git-session/cmd/git-session/internal/record"
	"testing"
)

func item(kind record.Kind, words string) record.Record {
	return record.Record{Kind: kind, Key: record.ItemKey("t", words), Text: words}
}

func feedback(words string) record.Record {
	r := item(record.KindTodo, words)
	r.Item = &record.Item{Feedback: true}
	return r
}

func take(words, holder string) record.Record {
	r := item(record.KindTake, words)
	r.Session = holder
	r.Item = &record.Item{Holder: holder}
	return r
}

func pause(next string) record.Record {
	return record.Record{Kind: record.KindPause, Body: record.Body{Pause: &record.Pause{Next: next}}}
}

// viewOf evaluates records for the reader "me".
func viewOf(branch BranchState, records ...record.Record) *View {
	var h history
	for _, r := range records {
		h.add(r)
	}
	return Evaluate(h.fold(), Inputs{Branch: BranchInfo{State: branch}, Reader: Reader{Session: "me", Holder: "me"}})
}

func TestNext(t *testing.T) {
	type records = []record.Record
	one := item(record.KindTodo, "one")
	two := item(record.KindTodo, "two")
	drafted := handoff("one")
	drafted.Handoff.NextItem = one.Key
	for _, c := range []struct {
		name    string
		records records
		want    string
	}{
		{"nothing", nil, ""},
		{"the first item", records{one, two}, "one"},
		{"a handoff's", records{one, handoff("ship")}, "ship"},
		{"a later pause's", records{handoff("ship"), pause("rest")}, "rest"},
		{"a later handoff's", records{pause("rest"), handoff("ship")}, "ship"},
		{"a bare pause changes nothing", records{one, handoff("ship"), pause("")}, "ship"},
		{"done since", records{handoff("one"), item(record.KindDone, "one"), two}, "two"},
		{"skipped since", records{handoff("one"), item(record.KindSkip, "one")}, ""},
		{"blocked since", records{handoff("one"), item(record.KindBlock, "one"), two}, "two"},
		{"what I have taken", records{one, two, take("two", "me")}, "two"},
		{"not what another has", records{one, two, handoff("one"), take("one", "you")}, "two"},
		{"feedback before items", records{one, feedback("rename")}, "rename"},
		{"feedback overtakes a draft", records{one, drafted, feedback("rename")}, "rename"},
		{"but not what was typed", records{one, handoff("one"), feedback("rename")}, "one"},
		{"a draft of a dropped item", records{one, two, drafted, {Kind: record.KindDrop, Body: record.Body{Target: "1"}}}, "two"},
		{"closed", records{handoff("ship"), {Kind: record.KindClose}}, ""},
	} {
		if got := viewOf(Local, c.records...).NextText(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if merged := viewOf(Merged, handoff("ship")); merged.Next != nil || merged.LastNext != "ship" {
		t.Errorf("a merged task has the Next %v, and had %q", merged.Next, merged.LastNext)
	}
}

func TestPhase(t *testing.T) {
	type records = []record.Record
	note := record.Record{Kind: record.KindNote}
	end := record.Record{Kind: record.KindEnd, Body: record.Body{Target: "1", End: new(record.End)}}
	blocking := record.Record{Kind: record.KindAsk, Body: record.Body{Question: &record.Question{Blocking: true}}}
	for _, c := range []struct {
		branch  BranchState
		records records
		phase   Phase
		status  Status
	}{
		{Local, records{{Kind: record.KindBind}}, PhaseNew, StatusNew},
		{Local, records{note}, PhaseOpen, StatusInProgress},
		{Local, records{note, pause("")}, PhasePaused, StatusInProgress},
		{Local, records{pause(""), note}, PhaseOpen, StatusInProgress},
		{Local, records{blocking, pause("")}, PhaseBlocked, StatusBlocked},
		{Local, records{item(record.KindBlock, "one")}, PhaseBlocked, StatusBlocked},
		{Local, records{item(record.KindBlock, "one"), item(record.KindTodo, "two")}, PhaseOpen, StatusInProgress},
		{Local, records{handoff("ship"), end}, PhaseHandedOff, StatusReady},
		{Local, records{handoff("ship"), end, note}, PhaseOpen, StatusInProgress},
		{Merged, records{handoff("ship"), end}, PhaseMerged, StatusReady},
		{Merged, records{{Kind: record.KindClose}}, PhaseDone, StatusDone},
		{Local, records{{Kind: record.KindClose, Body: record.Body{Reason: "no need"}}}, PhaseAbandoned, StatusAbandoned},
	} {
		if v := viewOf(c.branch, c.records...); v.Phase != c.phase || v.Status != c.status {
			t.Errorf("got %s and %s, want %s and %s", v.Phase, v.Status, c.phase, c.status)
		}
	}
}
