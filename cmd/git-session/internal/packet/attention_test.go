package packet

import (
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

func TestAttention(t *testing.T) {
	type records = []record.Record
	begun := records{said(record.KindNote, "Begun")}
	ended := records{handoffRecord("h"), endRecord("h", record.End{})}
	leftFile := record.File{Path: "b.go", Blob: "2"}
	changedFile := record.File{Path: "a.go", Blob: "0"}
	verdict := func(state task.CheckState, failures int) func(*Facts) {
		run := &record.Record{Body: record.Body{Result: &record.Result{ExitCode: failures, Item: record.ItemKey("t", "one")}}}
		return func(f *Facts) {
			f.Verdicts = task.Verdicts{{Configured: true, State: state, Run: run, Failures: failures}}
		}
	}
	for _, c := range []struct {
		want     string
		userOnly bool
		records  records
		change   func(*Facts)
	}{
		{"", false, ended, nil},
		{"in-progress", true, begun, func(f *Facts) { f.Operation = "rebase" }},
		{"closed", false, records{said(record.KindClose, "")}, nil},
		{"notes-missing", true, nil, func(f *Facts) { f.Committed = &CommittedHandoff{From: "HANDOFF.md"} }},
		{"branch-gone", true, begun, func(f *Facts) { f.Home = task.Home{Branch: "old", Life: task.BranchGone} }},
		{"handoff-not-in-head", true, ended, func(f *Facts) { f.Drift.NotInHead = true }},
		{"verify-failed", false, begun, verdict(task.Fail, 1)},
		{"verify-failed stuck", false, records{said(record.KindTodo, "one")}, verdict(task.Fail, 2)},
		{"verify-stale", false, begun, verdict(task.Outdated, 0)},
		{"paused", false, records{with(record.KindPause, "", record.Body{Pause: new(record.Pause)})}, nil},
		{"not-ended", false, begun, func(f *Facts) { f.Session = "tomorrow" }},
		{"end-unfinished", true, ended[:1], nil},
		{"carried-work", false, records{ended[0], endRecord("h", record.End{Carried: "c", Worktree: "there"}, leftFile)}, nil},
		{"work-left-elsewhere", true, records{ended[0], endRecord("h", record.End{Worktree: "there"}, leftFile)}, func(f *Facts) { f.Kept = f.State.Kept }},
		{"uncommitted", true, ended, func(f *Facts) { f.Uncommitted = []string{"a.go"} }},
		{"uncommitted", false, begun, func(f *Facts) { f.Uncommitted = []string{"a.go"} }},
		{"concurrent-handoffs", true, append(records{handoffRecord("g")}, ended...), nil},
		{"decision-awaited", false, records{with(record.KindAsk, "Which?", record.Body{Question: &record.Question{Blocking: true}})}, nil},
		{"evidence-changed", false, records{with(record.KindDecide, "So", record.Body{Evidence: []record.Evidence{{Kind: record.ByFile, Ref: "b.go", Blob: "0"}}})}, nil},
		{"drift", false, ended, func(f *Facts) {
			f.Drift = Drift{Count: 1, Commits: []task.Commit{{ID: "c", Edits: []task.Edit{{Path: "a.go"}}}}}
		}},
		{"untrusted-command", true, begun, func(f *Facts) { f.Untrusted = []string{"check verify"} }},
		{"stale-items", false, records{with(record.KindDone, "one", record.Body{Files: []record.File{changedFile}})}, nil},
		{"brief-changed", false, records{with(record.KindBrief, "", record.Body{Brief: new(record.Brief), Source: &record.Source{File: changedFile}})}, nil},
		{"step-unknown", false, begun, func(f *Facts) {
			f.Unfinished = []*record.Record{{Body: record.Body{Step: &record.Step{State: record.StepStarted}}}}
		}},
		{"parent-moved", true, begun, func(f *Facts) { f.Ancestors = []Ancestor{{State: task.Fold("p", nil), NewCommits: 1}} }},
		{"base-moved", true, begun, func(f *Facts) { f.Base = Base{Ref: "main", NewCommits: 2} }},
		{"damaged-records", true, begun, func(f *Facts) { f.Damaged = []string{"a note"} }},
		{"newer-format", false, begun, func(f *Facts) { f.Newer = 1 }},
	} {
		f := factsOf(c.records...)
		if c.change != nil {
			c.change(f)
		}
		attention := Build(f).Attention
		got := strings.Join(mapped(attention, func(a Attention) string { return a.Code }), " ")
		if got != c.want || got != "" && attention[0].UserOnly != c.userOnly {
			t.Errorf("want %q, for the user only: %t; got %+v", c.want, c.userOnly, attention)
		}
	}
}
