package packet

import (
	"cmp"
	"fmt"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

var now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// files is code with these blob ids, by path, and no history.
type files map[string]string

func (f files) Blob(path string) string { return f[path] }

func (f files) Fingerprint([]string, []record.File) string { return fmt.Sprint(f) }

func (files) PathOf(string) string             { return "" }
func (files) Lines(record.File) task.Lines     { return task.Lines{Unreadable: true} }
func (files) History(time.Time) []task.Commit  { return nil }
func (files) Uncommitted() task.Commit         { return task.Commit{} }
func (files) Places(string) []task.Place       { return nil }
func (files) BlobAt(task.Place, string) string { return "" }
func (files) InNoBranch([]string) []string     { return nil }
func (files) WroteHere(r *record.Record) bool  { return r.Session == "today" }
func (files) Err() error                       { return nil }

// factsOf returns the facts of a quiet morning on the task "t", with these records.
func factsOf(records ...record.Record) *Facts {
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
	code := files{"a.go": "1"}
	return &Facts{
		Now:     now,
		Judge:   task.Fold("t", stamped).Judge(task.Viewpoint{Sight: code, Worktree: "here", Branch: "t"}),
		Session: "today",
		Head:    "head",
		Covers:  func(string) bool { return true },
		Sync:    Sync{Notes: Current, Branch: Current},
		Exists:  func(path string) bool { return code[path] != "" },
		ToUser:  func(path string) string { return path },
	}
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
