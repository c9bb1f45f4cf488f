package query

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/render/timeline"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/templates"
)

// ReportRequest tells what was done, by task.
type ReportRequest struct {
	Since      string `placeholder:"T" help:"From when: 2d, monday or 2026-03-02. The default is the last day of work before today, and for a page, all time."`
	Until      string `placeholder:"T" help:"To when. A day is included."`
	Author     string `placeholder:"NAME" help:"Only what this person or agent did."`
	Everywhere bool   `help:"Cover every repository that you have recorded in. It works outside any."`
	HTML       string `name:"html" placeholder:"FILE" help:"Write it as one web page; - for standard output."`
}

// A Report has the tasks on which something happened, in the order in which it began, and
// then those that only wait. A page also has the other open ones.
type Report struct {
	Since time.Time    `json:"since,omitzero"`
	Until time.Time    `json:"until,omitzero"`
	Made  time.Time    `json:"made"`
	Tasks []TaskReport `json:"tasks"`
	// Repositories are the names of those that it covers.
	Repositories []string `json:"repositories"`
	// Page is the path of the page that was written, if any.
	Page string `json:"page,omitempty"`

	page         string
	isEverywhere bool
}

// A TaskReport is how a task stands now, and what happened to it. Commits that belong to no
// task are under one with no name.
type TaskReport struct {
	board.Summary
	Events []timeline.Event `json:"events"`
}

// MakeReport reports on some repositories.
func MakeReport(ctx context.Context, repositories iter.Seq[*workspace.Workspace], env workspace.Env, request ReportRequest) (*Report, error) {
	r := &Report{Made: env.Now().Truncate(time.Second), Tasks: []TaskReport{}, Repositories: []string{}, isEverywhere: request.Everywhere}
	render := func(data *Report) (string, error) { return workspace.RenderBuiltIn(templates.Page, data) }
	for w := range repositories {
		if err := r.add(ctx, w, request); err != nil {
			return nil, err
		}
		if !request.Everywhere {
			render = func(data *Report) (string, error) { return w.Templates.Render(templates.Page, data) }
		}
	}
	slices.SortStableFunc(r.Tasks, func(a, b TaskReport) int {
		if len(a.Events) == 0 || len(b.Events) == 0 {
			return min(len(b.Events), 1) - min(len(a.Events), 1)
		}
		return a.Events[0].At.Compare(b.Events[0].At)
	})
	if request.HTML == "" {
		return r, nil
	}
	page, err := render(r)
	if err != nil {
		return nil, err
	}
	return r, r.deliver(page, request.HTML, env.Dir)
}

func (r *Report) deliver(page, file, dir string) error {
	if file == "-" {
		r.page = page
		return nil
	}
	r.Page = file
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if err := os.WriteFile(file, []byte(page), 0o666); err != nil {
		return fault.Usage("bad-path", "cannot write the page: %w", err).Hint("git session report --html report.html")
	}
	return nil
}

// Document returns the page, if it is to be printed.
func (r *Report) Document() string { return r.page }

func (r *Report) add(ctx context.Context, w *workspace.Workspace, request ReportRequest) error {
	w.StartStatus(ctx)
	states, statesErr := branches.States(ctx, w)
	current, err := w.State(ctx)
	if err := cmp.Or(statesErr, err); err != nil {
		return err
	}
	within, err := parsePeriod(request.Since, request.Until, current, w.Env.Now())
	if err != nil {
		return err
	}
	if request.Since == "" && request.HTML == "" {
		within.since = lastWorkingDay(states, cmp.Or(within.until, r.Made), request.Author)
	}
	if len(r.Repositories) == 0 || within.since.Before(r.Since) {
		r.Since = within.since
	}
	r.Until = within.until
	r.Repositories = append(r.Repositories, filepath.Base(w.Repo.WorkTree))

	tasks, err := reportTasks(ctx, w, states, within)
	for _, t := range tasks {
		t.Events = slices.DeleteFunc(t.Events, func(e timeline.Event) bool {
			isResult := e.Kind == timeline.Passed || e.Kind == timeline.CheckFailed
			isForPage := isResult && request.HTML == ""
			return isForPage || !isByAuthor(request.Author, e.Author, e.Email)
		})
		isOnBoard := !t.Phase.IsClosed() && t.Task != "" && request.HTML != "" && request.Author == ""
		waits := len(t.WaitingLines("")) > 0 && isByAuthor(request.Author, t.Author)
		if len(t.Events) > 0 || waits || isOnBoard {
			r.Tasks = append(r.Tasks, t)
		}
	}
	return err
}

// lastWorkingDay returns the start of the last day with a record before that of end, so that
// Monday's stand-up tells of Friday.
func lastWorkingDay(states []*task.State, end time.Time, author string) time.Time {
	today := startOfDay(end)
	var last time.Time
	for _, state := range states {
		for _, r := range slices.Backward(state.Records) {
			if r.At.Before(today) && r.At.After(last) && isByAuthor(author, r.Author, r.Agent) {
				last = r.At
			}
		}
	}
	if last.IsZero() && author != "" { // they may only have committed
		return lastWorkingDay(states, end, "")
	}
	if last.IsZero() {
		return today.AddDate(0, 0, -1)
	}
	return startOfDay(last.In(end.Location()))
}

func reportTasks(ctx context.Context, w *workspace.Workspace, states []*task.State, within period) (tasks []TaskReport, err error) {
	loader := load.New(ctx, w, load.Whole)
	defer loader.Close()
	var claims []branches.Claim
	err = eachRow(ctx, w, loader, states, rows{withClosed: true}, func(v *task.View, row board.Summary) {
		tasks = append(tasks, TaskReport{Summary: row, Events: timeline.Of(v, within.holdsRecord)})
		claims = append(claims, branches.Claim{State: v.State.Stored(), Home: v.Branch})
	})
	if err != nil {
		return nil, err
	}
	since := within.since
	for _, state := range states { // a whole history says nothing of the tasks
		if first := startOfDay(state.Records[0].At); within.since.IsZero() && (since.IsZero() || first.Before(since)) {
			since = first
		}
	}
	commits, err := branches.Commits(ctx, w, claims, cmp.Or(since, startOfDay(w.Env.Now())))
	tasks = append(tasks, TaskReport{Summary: board.Blank(w.Repo.WorkTree), Events: []timeline.Event{}})
	for i := range tasks {
		t := &tasks[i]
		for _, c := range slices.Backward(commits[t.Task]) {
			if within.holds(c.Authored) {
				c.Subject = w.Secrets().Mask(text.Clean(c.Subject))
				t.Events = append(t.Events, timeline.OfCommit(c))
			}
		}
		timeline.Arrange(t.Events, w.Env.Now().Location())
	}
	return tasks, err
}

func (r *Report) String() string {
	if r.Page != "" {
		return fmt.Sprintf("wrote %s, with %s\n", text.OneLine(r.Page), text.Count(len(r.Tasks), "task"))
	}
	const day = "Mon 2 Jan 15:04"
	heading := "Since " + r.Since.Format(day)
	if !r.Until.IsZero() {
		heading += ", until " + r.Until.Format(day)
	}
	if len(r.Tasks) == 0 {
		return heading + ", nothing was recorded or committed. Look further back with: git session report --since 7d\n"
	}
	var out strings.Builder
	out.WriteString(heading + "\n")
	for _, t := range r.Tasks {
		out.WriteString("\n" + t.heading(len(r.Repositories) > 1) + "\n")
		for _, e := range t.Events {
			fmt.Fprintf(&out, "  %s  %-9s %s\n", e.At.Format("Mon 15:04"), e.Kind, text.OneLine(e.Line(t.hasSeveralAuthors())))
		}
		if t.PendingNext != "" {
			out.WriteString("  Next: " + text.OneLine(t.PendingNext) + "\n")
		}
		for _, line := range t.WaitingLines(t.Lead(r.isEverywhere)) {
			out.WriteString("  " + text.OneLine(line) + "\n")
		}
	}
	return out.String()
}

func (t TaskReport) heading(withRepository bool) string {
	parts := []string{t.Task, string(t.Phase), "verify " + string(t.Verify)}
	if t.Task == "" {
		parts = []string{"In no task"}
	}
	if t.Tally.Total > 0 {
		parts = append(parts, t.Tally.String())
	}
	if t.Parent != "" {
		parts = append(parts, "on top of "+t.Parent)
	}
	if len(t.Events) > 0 && !t.hasSeveralAuthors() {
		parts = append(parts, t.Events[0].Author)
	}
	if withRepository {
		parts[0] = filepath.Base(t.Repository) + ": " + parts[0]
	}
	return text.OneLine(strings.Join(parts, " · "))
}

func (t TaskReport) hasSeveralAuthors() bool {
	return slices.ContainsFunc(t.Events, func(e timeline.Event) bool { return e.Author != t.Events[0].Author })
}
