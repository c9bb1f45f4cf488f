package finish

import (
	"fmt"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"strings"
	"testing"
)

// situationOf is that of a clean work tree, and a task with these records.
func situationOf(records ...record.Record) situation {
	state := task.Fold("t", nil)
	for i, r := range records {
		r.ID = fmt.Sprint(i)
		r.Clock = int64(i)
		if r.Kind.IsItem() {
			r.Key = record.ItemKey("t", r.Text)
		}
		state.Add(&r)
	}
	return situation{
		current: &workspace.Current{State: state, Code: &worktree.WorkTree{Files: new(worktree.Files)}},
		view:    task.Evaluate(state, task.Inputs{}),
		isLocal: func(*record.Record) bool { return true },
	}
}

func said(kind record.Kind, words string) record.Record {
	return record.Record{Kind: kind, Text: words}
}

func TestDraft(t *testing.T) {
	type records = []record.Record
	handoff := record.Record{Kind: record.KindHandoff, Text: "Half way", Body: record.Body{Handoff: &record.Handoff{Next: []string{"Go on"}}}}
	end := record.Record{Kind: record.KindEnd, Body: record.Body{Target: "0", End: new(record.End)}}
	for _, c := range []struct {
		name          string
		records       records
		commits       []task.Commit
		request       EndRequest
		summary, next string
		isItem, isNew bool
	}{
		{name: "nothing", summary: "No progress was recorded", isNew: true},
		{name: "what was typed", request: EndRequest{Summary: "Begun", Next: workspace.Texts{"Finish"}}, summary: "Begun", next: "Finish", isNew: true},
		{name: "items", records: records{said(record.KindDone, "one"), said(record.KindTodo, "two")}, summary: "Done: one", next: "two", isItem: true, isNew: true},
		{name: "notes", records: records{said(record.KindNote, "Begun"), said(record.KindNext, "Finish")}, summary: "Begun", next: "Finish", isNew: true},
		{name: "commits", commits: []task.Commit{{Subject: "Second"}, {Subject: "First"}}, summary: "First; Second", isNew: true},
		{name: "a repeat", records: records{handoff, end}, summary: "Half way", next: "Go on"},
		{name: "an end that failed", records: records{handoff}, summary: "Half way", next: "Go on"},
		{name: "work since", records: records{handoff, end, said(record.KindNote, "More")}, summary: "More", isNew: true},
	} {
		s := situationOf(c.records...)
		s.commits = c.commits
		got, isNew := newDrafter(s).draft(c.request)
		if got.Text != c.summary || strings.Join(got.Handoff.Next, ";") != c.next || (got.Handoff.NextItem != "") != c.isItem || isNew != c.isNew {
			t.Errorf("%s: got %q, %+v, new: %t", c.name, got.Text, got.Handoff, isNew)
		}
	}
}

func TestPlanForUncommittedWork(t *testing.T) {
	staged := worktree.Change{Path: "a"}
	unstaged := worktree.Change{Path: "b", Unstaged: true}
	for _, c := range []struct {
		name      string
		work      []worktree.Change
		request   EndRequest
		isJujutsu bool
		want      fate
	}{
		{name: "none", request: EndRequest{Commit: true}, want: undecided},
		{name: "no choice", work: []worktree.Change{staged, unstaged}, want: undecided},
		{name: "all is staged", work: []worktree.Change{staged}, want: committed},
		{name: "a flag outranks staging", work: []worktree.Change{staged}, request: EndRequest{Keep: true}, want: kept},
		{name: "Jujutsu commits by itself", work: []worktree.Change{staged}, request: EndRequest{Commit: true}, isJujutsu: true, want: kept},
		{name: "but may carry", work: []worktree.Change{staged}, request: EndRequest{Carry: true}, isJujutsu: true, want: carried},
	} {
		s := situationOf()
		s.work = c.work
		s.target.Policy.IsJujutsu = c.isJujutsu
		if got := makePlan(s, c.request).fate; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPlanForAClosedTask(t *testing.T) {
	closed := situationOf(said(record.KindClose, ""))
	if p := makePlan(closed, EndRequest{}); !p.onlyPublishes || p.handoff != nil {
		t.Errorf("a bare end plans %+v", p)
	}
	p := makePlan(closed, EndRequest{Summary: "One more thing"})
	if records := p.records(closed.current.State); len(records) != 2 || records[0].Kind != record.KindResume {
		t.Errorf("an end with a summary records %+v", records)
	}
}
