package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/recall"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
)

// WhyRequest asks what is behind a file or a line.
type WhyRequest struct {
	Place string `arg:"" name:"path" help:"A file or folder, or FILE:LINE for the commit that git blame gives."`
}

// Explained is the result of why, and of show for a commit.
type Explained struct {
	Path   string       `json:"path,omitempty"`
	Line   int          `json:"line,omitempty"`
	Commit *task.Commit `json:"commit,omitempty"`
	Tasks  []TaskBehind `json:"tasks"`
	// More counts the records that are not shown: for a line, the others about its file.
	More int `json:"more"`
}

// A TaskBehind is a task with those of its records that explain something.
type TaskBehind struct {
	Task    string   `json:"task"`
	Goal    string   `json:"goal"`
	Records []Reason `json:"records"`
}

// A Reason is a record with whether it still holds. If not, its flag says why.
type Reason struct {
	entry.Entry
	Holds bool `json:"holds"`
	// Checked says that its evidence was looked at. Without that, Holds only says that nothing is known against it.
	Checked bool `json:"checked"`
}

// Why returns what was learnt about a file, or what led to the commit of a line.
func Why(ctx context.Context, w *workspace.Workspace, request WhyRequest) (*Explained, error) {
	const maxRecords, maxInFolder = 50, 2000
	result, err := parsePlace(w, request.Place)
	if err != nil {
		return nil, err
	}
	finder, code, err := finderIn(ctx, w)
	if err != nil {
		return nil, err
	}
	hits, err := finder.About(record.Distinct([]string{result.Path}, list.First(record.Paths(code.Under(result.Path)), maxInFolder))...)
	if err != nil {
		return nil, err
	}
	if len(hits) == 0 && !w.Files.Exists(result.Path) {
		return nil, fault.Usage("bad-path", "there is no file %s, and no record names it", request.Place).Hint("check the path, which is taken from the current directory")
	}
	var records []*record.Record
	for _, hit := range hits {
		records = append(records, hit.Record)
	}
	shown := recall.Origin{Records: list.First(records, maxRecords)}
	if result.Line > 0 {
		if shown, err = originOfLine(ctx, w, finder, result, records); err != nil {
			return nil, err
		}
		shown.Records = append(shown.Records, citing(w, result, records)...)
		slices.SortFunc(shown.Records, record.Compare)
		shown.Records = slices.CompactFunc(shown.Records, func(a, b *record.Record) bool { return a.ID == b.ID })
	}
	result.More = len(slices.DeleteFunc(slices.Clone(records), func(r *record.Record) bool {
		return slices.ContainsFunc(shown.Records, func(other *record.Record) bool { return other.ID == r.ID })
	}))
	return result, result.fill(finder, shown)
}

func parsePlace(w *workspace.Workspace, typed string) (place *Explained, err error) {
	place = &Explained{Tasks: []TaskBehind{}}
	if colon := strings.LastIndexByte(typed, ':'); colon > 0 {
		if line, err := strconv.ParseUint(typed[colon+1:], 10, 31); err == nil {
			typed = typed[:colon]
			place.Line = int(line)
			if line == 0 {
				return nil, fault.Usage("bad-line", "lines count from 1").Hint("git session why %s", text.Quote(typed+":1"))
			}
		}
	}
	place.Path, err = w.Paths.FromTop(typed)
	return place, err
}

// originOfLine gives an uncommitted line the file's records since the last commit.
func originOfLine(ctx context.Context, w *workspace.Workspace, finder *recall.Finder, place *Explained, ofFile []*record.Record) (recall.Origin, error) {
	commit, err := w.History().Blame(ctx, place.Path, place.Line)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return recall.Origin{}, fault.Usage("bad-line", "%s", failed.Reason()).Hint("for the whole file: git session why %s", text.Quote(w.Paths.ToUser(place.Path)))
	}
	if commit == "" || err != nil {
		return recall.Origin{Records: slices.DeleteFunc(slices.Clone(ofFile), func(r *record.Record) bool { return r.Commit != w.Position.Head })}, err
	}
	return finder.Behind(ctx, w, commit)
}

func explainCommit(ctx context.Context, w *workspace.Workspace, commit string) (*Explained, error) {
	finder, _, err := finderIn(ctx, w)
	if err != nil {
		return nil, err
	}
	origin, err := finder.Behind(ctx, w, commit)
	if err != nil {
		return nil, err
	}
	result := &Explained{Tasks: []TaskBehind{}}
	return result, result.fill(finder, origin)
}

func (x *Explained) fill(finder *recall.Finder, origin recall.Origin) error {
	if origin.ID != "" {
		x.Commit = &origin.Commit
	}
	names := origin.Tasks
	for _, r := range origin.Records {
		names = append(names, r.Task)
	}
	for _, name := range record.Distinct(names) {
		state, err := finder.StateOf(name)
		if err != nil {
			return err
		}
		behind := TaskBehind{Task: name, Goal: state.CurrentGoal(), Records: []Reason{}}
		for _, r := range origin.Records {
			if r.Task != name {
				continue
			}
			lesson, e, err := finder.Check(r)
			if err != nil {
				return err
			}
			behind.Records = append(behind.Records, Reason{Entry: e, Holds: e.Flag == "", Checked: lesson.Checked})
		}
		x.Tasks = append(x.Tasks, behind)
	}
	return nil
}

func (x *Explained) String() string {
	var out strings.Builder
	subject := text.OneLine(x.Path)
	if c := x.Commit; c != nil {
		subject = "that commit"
		fmt.Fprintf(&out, "%s %s · %s · %s\n\n", record.Short(c.ID), text.OneLine(c.Subject), text.OneLine(c.Author), c.At.Format(time.DateOnly))
	} else if x.Line > 0 {
		subject = "that change"
		out.WriteString("The line is not committed yet.\n\n")
	}
	if len(x.Tasks) == 0 {
		out.WriteString("Nothing is recorded about " + subject + ".\n")
	}
	for _, t := range x.Tasks {
		out.WriteString(text.OneLine(strings.TrimSuffix("Task "+t.Task+": "+t.Goal, ": ")) + "\n")
		for _, r := range t.Records {
			about := []string{record.Short(r.ID), r.Author, r.Ago, r.Detail}
			if r.Holds && r.Checked {
				about = append(about, "still holds")
			}
			about = slices.DeleteFunc(about, func(part string) bool { return part == "" })
			fmt.Fprintf(&out, "  %s\n    %s\n", r.LessonLine(workspace.MaxText), text.OneLine(strings.Join(about, " · ")))
		}
	}
	switch file := text.Quote(text.OneLine(x.Path)); {
	case x.More > 0 && x.Line > 0:
		fmt.Fprintf(&out, "%s about the file: git session why %s\n", text.Count(x.More, "other record"), file)
	case x.More > 0:
		fmt.Fprintf(&out, "%s not shown: git session log --all %s\n", text.Count(x.More, "other record"), file)
	}
	return out.String()
}

func finderIn(ctx context.Context, w *workspace.Workspace) (*recall.Finder, *worktree.WorkTree, error) {
	code, err := w.Scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	finder, err := load.Finder(ctx, w, code)
	return finder, code, err
}

// citing returns the records whose evidence is a line, wherever in its file that has moved to.
func citing(w *workspace.Workspace, place *Explained, ofFile []*record.Record) []*record.Record {
	content, _ := w.Tree.ReadText(place.Path)
	lines := slices.Collect(bytes.Lines(content))
	if place.Line > len(lines) {
		return nil
	}
	hashes := task.LinesOf(lines[place.Line-1]).Hashes
	return list.Where(ofFile, func(r *record.Record) bool {
		return slices.ContainsFunc(r.Evidence, func(e record.Evidence) bool {
			return e.Lines != "" && len(hashes) > 0 && slices.Contains(e.Sample.List(), hashes[0])
		})
	})
}
