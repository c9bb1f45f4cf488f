package review

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

func TestReview(t *testing.T) {
	type records = []record.Record
	begun := records{said(record.KindNote, "Begun")}
	ended := records{handoffRecord("h"), endRecord("h", record.End{})}
	leftFile := record.File{Path: "b.go", Blob: "2"}
	changedFile := record.File{Path: "a.go", Blob: "0"}
	verdict := func(state task.CheckState, failures int) func(*Situation) {
		run := &record.Record{Body: record.Body{Result: &record.Result{ExitCode: failures, Item: record.ItemKey("t", "one")}}}
		return func(f *Situation) {
			f.Gate = task.Verdicts{{Configured: true, State: state, Run: run, Failures: failures}}.Gate()
		}
	}
	for _, c := range []struct {
		want     string
		userOnly bool
		records  records
		change   func(*Situation)
	}{
		{"", false, ended, nil},
		{"in-progress", true, begun, func(f *Situation) { f.Position.Operation = "rebase" }},
		{"closed", false, records{said(record.KindClose, "")}, nil},
		{"notes-missing", true, nil, func(f *Situation) { f.State.Reported = &record.Record{Body: record.Body{Source: new(record.Source)}} }},
		{"branch-gone", true, begun, func(f *Situation) { f.Branch = task.BranchInfo{Branch: "old", State: task.BranchGone} }},
		{"handoff-not-in-head", true, ended, func(f *Situation) { f.Drift.NotInHead = true }},
		{"verify-failed", false, begun, verdict(task.Fail, 1)},
		{"verify-failed stuck", false, records{said(record.KindTodo, "one")}, verdict(task.Fail, 2)},
		{"verify-stale", false, begun, verdict(task.Outdated, 0)},
		{"paused", false, records{with(record.KindPause, "", record.Body{Pause: new(record.Pause)})}, nil},
		{"not-ended", false, begun, func(f *Situation) { f.Session = "tomorrow" }},
		{"end-unfinished", true, ended[:1], nil},
		{"carried-work", false, records{ended[0], endRecord("h", record.End{Carried: "c", Worktree: "there"}, leftFile)}, nil},
		{"work-left-elsewhere", true, records{ended[0], endRecord("h", record.End{Worktree: "there"}, leftFile)}, func(f *Situation) { f.Kept = f.State.Kept }},
		{"uncommitted", true, ended, func(f *Situation) { f.Uncommitted = []string{"a.go"} }},
		{"uncommitted", false, begun, func(f *Situation) { f.Uncommitted = []string{"a.go"} }},
		{"concurrent-handoffs", true, append(records{handoffRecord("g")}, ended...), nil},
		{"decision-awaited", false, records{with(record.KindAsk, "Which?", record.Body{Question: &record.Question{Blocking: true}})}, nil},
		{"evidence-changed", false, records{with(record.KindDecide, "So", record.Body{Evidence: []record.Evidence{{Kind: record.ByFile, Ref: "b.go", Blob: "0"}}})}, nil},
		{"drift", false, ended, func(f *Situation) {
			f.Drift = Drift{Count: 1, Commits: []task.Commit{{ID: "c", Edits: []task.Edit{{Path: "a.go"}}}}}
		}},
		{"untrusted-command", true, begun, func(f *Situation) { f.Untrusted = []string{"check verify"} }},
		{"stale-items", false, records{with(record.KindDone, "one", record.Body{Files: []record.File{changedFile}})}, nil},
		{"brief-changed", false, records{with(record.KindBrief, "", record.Body{Brief: new(record.Brief), Source: &record.Source{File: changedFile}})}, nil},
		{"step-unknown", false, begun, func(f *Situation) {
			f.Unfinished = []*record.Record{{Body: record.Body{Step: &record.Step{State: record.StepStarted}}}}
		}},
		{"parent-moved", true, begun, func(f *Situation) { f.Ancestors = []Ancestor{{State: task.Fold("p", nil), NewCommits: 1}} }},
		{"base-moved", true, begun, func(f *Situation) { f.Target = Target{Ref: "main", NewCommits: 2} }},
		{"damaged-records", true, begun, func(f *Situation) { f.Damaged = []string{"a note"} }},
		{"newer-format", false, begun, func(f *Situation) { f.Newer = 1 }},
	} {
		f := situationOf(c.records...)
		if c.change != nil {
			c.change(f)
		}
		findings := Review(f)
		got := strings.Join(list.Map(findings, func(a Finding) string { return a.Code }), " ")
		isForUser := got != "" && findings[0].Fix.UserOnly
		if got != c.want || isForUser != c.userOnly {
			t.Errorf("want %q, for the user only: %t; got %+v", c.want, c.userOnly, findings)
		}
	}
}

var now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// files is code with these blob ids, by path, and no history.
type files struct {
	task.NoHistory
	blobs map[string]string
}

func (f files) Blob(path string) string { return f.blobs[path] }

func (f files) Fingerprint([]string, []record.File) string { return fmt.Sprint(f) }

func (files) WroteHere(r *record.Record) bool { return r.Session == "today" }

// situationOf returns a quiet morning on the task "t", with these records.
func situationOf(records ...record.Record) *Situation {
	var stamped []*record.Record
	for i, r := range records {
		r.ID = cmp.Or(r.ID, record.Digest(fmt.Sprint(i)))
		r.Task = "t"
		r.Clock = int64(i + 1)
		r.At = now.Add(-time.Hour)
		r.Author = cmp.Or(r.Author, "Dev <dev@example.com>")
		r.Session = cmp.Or(r.Session, "today")
		r.Branch = "t"
		if r.Kind.IsItem() {
			r.Key = record.ItemKey("t", r.Text)
		}
		stamped = append(stamped, &r)
	}
	code := files{blobs: map[string]string{"a.go": "1"}}
	view := task.Evaluate(task.Fold("t", stamped), task.Inputs{
		Basis: task.Basis{Kind: task.Here, Branch: "t", WorktreeID: "here"},
		Code:  code,
		Now:   now,
		Reader: task.Reader{
			Exists: func(path string) bool { return code.Blob(path) != "" },
			ToUser: func(path string) string { return path },
		},
	})
	return &Situation{View: view, Position: task.Position{Head: "head", Branch: "t"}, WorktreeID: "here", WorkTree: code, Session: "today"}
}

func said(kind record.Kind, text string) record.Record { return record.Record{Kind: kind, Text: text} }

func with(kind record.Kind, text string, body record.Body) record.Record {
	return record.Record{Kind: kind, Text: text, Body: body}
}

func handoffRecord(id string, next ...string) record.Record {
	return record.Record{ID: id, Kind: record.KindHandoff, Text: "Summary", Body: record.Body{Handoff: &record.Handoff{Next: next}}}
}

func endRecord(handoff string, end record.End, dirty ...record.File) record.Record {
	return with(record.KindEnd, "", record.Body{Target: handoff, End: &end, Dirty: dirty})
}
