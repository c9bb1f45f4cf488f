package task

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"git-session/cmd/git-session/internal/record"
)

// history numbers records as they are added, so tests can name them "1", "2"...
type history []*record.Record

func (h *history) add(r record.Record, supersedes ...string) {
	r.Clock = int64(len(*h) + 1)
	r.ID = fmt.Sprint(r.Clock)
	r.Supersedes = supersedes
	*h = append(*h, &r)
}

func (h history) fold() *State { return Fold("t", slices.Clone(h)) }

// oneFile is code whose every file and fingerprint is the string itself.
type oneFile string

func (c oneFile) Blob(string) string                         { return string(c) }
func (c oneFile) Fingerprint([]string, []record.File) string { return string(c) }

func run(fingerprint string, exit int) record.Record {
	return record.Record{Kind: record.KindVerify, Key: "test",
		Body: record.Body{Result: &record.Result{Command: "make", Fingerprint: fingerprint, ExitCode: exit}}}
}

func handoff(next string) record.Record {
	return record.Record{Kind: record.KindHandoff, Body: record.Body{Handoff: &record.Handoff{Next: []string{next}}}}
}

func TestVerify(t *testing.T) {
	checks := []Check{{Name: "test", Command: "make"}}
	var h history
	expect := func(code oneFile, state CheckState, flaky bool) {
		t.Helper()
		if got := h.fold().Verify(checks, code); got.Gate().State != state || got[0].Flaky != flaky {
			t.Errorf("after %d runs on %s: %s, flaky %t", len(h), code, got.Gate().State, got[0].Flaky)
		}
	}
	expect("a", None, false)
	h.add(run("a", 0))
	expect("a", Pass, false)
	expect("b", Outdated, false)
	h.add(run("b", 1), "1")
	expect("b", Fail, false)
	expect("a", Pass, false)
	h.add(run("b", 0), "1") // its writer had not seen the failure
	expect("b", Fail, true)
	h.add(run("b", 0), "2", "3")
	expect("b", Pass, true)
	checks[0].Command = "make all"
	expect("b", Outdated, false)
}

func TestAnAdHocPassNeverStandsInForACheck(t *testing.T) {
	var h history
	adHoc := run("a", 0)
	adHoc.Key = AdHoc
	h.add(adHoc)
	if got := h.fold().Verify(nil, oneFile("a")).Gate().State; got != Pass {
		t.Errorf("with no check configured: %s", got)
	}
	if got := h.fold().Verify([]Check{{Name: "test", Command: "make"}}, oneFile("a")).Gate().State; got != None {
		t.Errorf("with a check configured: %s", got)
	}
}

func TestConcurrentHandoffsBothShow(t *testing.T) {
	var h history
	h.add(handoff("first"))
	h.add(handoff("mine"), "1")
	h.add(handoff("yours"), "1")
	if next := h.fold().SaidNext(); len(next) != 2 || next[0].Text != "yours" || next[1].Text != "mine" {
		t.Errorf("Next = %v", next)
	}
	h.add(handoff("ours"), "2", "3")
	redacted := slices.Delete(slices.Clone(h), 1, 3)
	for _, records := range []history{h, redacted} {
		if next := records.fold().SaidNext(); len(next) != 1 || next[0].Text != "ours" {
			t.Errorf("Next = %v", next)
		}
	}
}

func TestItemStates(t *testing.T) {
	var h history
	done := record.Record{Kind: record.KindDone, Key: "k", Body: record.Body{Files: []record.File{{Path: "f", Blob: "a"}}}}
	expect := func(content string, want ItemState) {
		t.Helper()
		s := h.fold()
		got := NewJudge(s, Inputs{Code: &repository{files: tree{"f": content}}}).Item(s.Items[0]).State
		if len(s.Items) != 1 || got != want {
			t.Errorf("after %d records: %d items, the first %s, want %s", len(h), len(s.Items), got, want)
		}
	}
	h.add(record.Record{Kind: record.KindTodo, Key: "k"})
	h.add(done)
	h.add(record.Record{Kind: record.KindTodo, Key: "k"}) // from another clone
	expect("a", Done)
	expect("b", Stale)
	h.add(record.Record{Kind: record.KindBlock, Key: "k"}, "2")
	h.add(done, "2")
	expect("a", Blocked)
	h.add(done, "4", "5")
	expect("a", Done)
}

func TestCommands(t *testing.T) {
	brief := &record.Brief{Verification: []string{
		"go test ./...", "`scripts/check --all`", "Run `npm test` and read `out.log`", "$ tool -x",
		"make sure that it looks right", "Ask support to try it", "pytest が通ること",
	}}
	if got, want := Commands(brief), []string{"go test ./...", "scripts/check --all", "npm test", "tool -x"}; !slices.Equal(got, want) {
		t.Errorf("Commands = %q", got)
	}
}

func TestTheFoldIgnoresArrivalOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h history
		for n := range rapid.IntRange(1, 30).Draw(t, "records") {
			earlier := rapid.Map(rapid.IntRange(0, n), func(i int) string { return fmt.Sprint(i) })
			r := record.Record{
				Kind: rapid.SampledFrom(record.Kinds).Draw(t, "kind"),
				Key:  rapid.SampledFrom([]string{"a", "b"}).Draw(t, "key"),
				Body: record.Body{
					Target: earlier.Draw(t, "target"), Evidence: make([]record.Evidence, rapid.IntRange(0, 1).Draw(t, "evidence")),
					Brief: &record.Brief{}, Result: &record.Result{}, Step: &record.Step{}, Pause: &record.Pause{},
					Handoff: &record.Handoff{}, End: &record.End{},
				},
			}
			h.add(r, rapid.SliceOfN(earlier, 0, 2).Draw(t, "supersedes")...)
		}
		oneByOne := Fold("t", nil)
		for _, r := range h {
			oneByOne.Add(r)
		}
		shuffled := rapid.Permutation(h).Draw(t, "order").fold()
		if !reflect.DeepEqual(shuffled, oneByOne) {
			t.Fatalf("states differ:\n%+v\n%+v", shuffled, oneByOne)
		}
	})
}
