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
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/render/timeline"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
	"git-session/gitnotes/git"
	"git-session/templates"
)

// ReportRequest tells what was done, by task.
type ReportRequest struct {
	Since      string `placeholder:"T" help:"From when: 2d, monday or 2026-03-02. The default is the last day of work before today, and for a page, all time."`
	Until      string `placeholder:"T" help:"To when. A day is included."`
	Author     string `placeholder:"NAME" help:"Only what this person or agent did."`
	Standup    bool   `help:"Your own work since your last working day, as Markdown to paste."`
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
	// Author and Task are the filters, if any.
	Author string `json:"author,omitempty"`
	Task   string `json:"task,omitempty"`
	// Everywhere says that its reader may be in none of the repositories.
	Everywhere bool `json:"everywhere"`
	// Repositories are the names of those that it covers.
	Repositories []string `json:"repositories"`
	// Page is the path of the page that was written, if any.
	Page string `json:"page,omitempty"`

	page  string
	paths []string
	// authors are all who have recorded, and isAuthorKnown says that the filter names someone.
	authors       []string
	isAuthorKnown bool
}

// A TaskReport is how a task stands now, and what happened to it. Commits that belong to no
// task are under one with no name.
type TaskReport struct {
	board.Summary
	// RepositoryName tells its repository from the report's others.
	RepositoryName string           `json:"repository_name"`
	Events         []timeline.Event `json:"events"`

	// origin is the id of its first record, which is the same in every clone.
	origin    string
	isAuthors bool
}

// MakeReport reports on some repositories.
func MakeReport(ctx context.Context, repositories iter.Seq[*workspace.Workspace], env workspace.Env, request ReportRequest) (*Report, error) {
	r := &Report{Made: env.Now().Truncate(time.Second), Tasks: []TaskReport{}, Author: request.Author, Task: env.Task, Everywhere: request.Everywhere}
	if request.Standup && request.HTML != "" {
		return nil, fault.Usage("usage", "--standup is Markdown, and not a page").Hint("git session report --standup")
	}
	render := func(data *Report) (string, error) { return workspace.RenderBuiltIn(templates.Page, data) }
	for w := range repositories {
		if err := r.add(ctx, w, request); err != nil {
			return nil, err
		}
		if !request.Everywhere {
			render = func(data *Report) (string, error) { return w.Templates.Render(templates.Page, data) }
		}
	}
	r.nameRepositories()
	if r.Author != "" && !r.isAuthorKnown {
		env.Warn(fmt.Sprintf("no author matches %q; those with records are %s", r.Author, cmp.Or(text.List(r.authors), "none")))
	}
	slices.SortStableFunc(r.Tasks, func(a, b TaskReport) int {
		if len(a.Events) == 0 || len(b.Events) == 0 {
			return min(len(b.Events), 1) - min(len(a.Events), 1)
		}
		return a.Events[0].At.Compare(b.Events[0].At)
	})
	if request.Standup {
		var err error
		r.page, err = workspace.RenderBuiltIn("standup", r)
		return r, err
	}
	if request.HTML == "" {
		return r, nil
	}
	page, err := render(r)
	if err != nil {
		return nil, err
	}
	return r, r.deliver(ctx, page+worktree.PageMark, request.HTML, env.Dir)
}

func (r *Report) deliver(ctx context.Context, page, file, dir string) error {
	if file == "-" {
		r.page = page
		return nil
	}
	r.Page = file
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if !mayReplace(ctx, file) {
		return fault.Refused("not-a-report", "%s is there already, and is not a report", r.Page).Hint("name another file, such as report.html")
	}
	if err := os.WriteFile(file, []byte(page), 0o666); err != nil {
		return fault.Usage("bad-path", "cannot write the page: %w", err).Hint("git session report --html report.html")
	}
	return nil
}

// mayReplace is true of an untracked web page too, since the user's own template may have made it.
func mayReplace(ctx context.Context, file string) bool {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || worktree.IsReportPage(file) {
		return true
	}
	isPage := strings.HasPrefix(filepath.Ext(file), ".htm") || info.Size() == 0
	return isPage && !isTracked(ctx, file)
}

func isTracked(ctx context.Context, file string) bool {
	file, _ = filepath.EvalSymlinks(file) // it exists
	inFolder := git.Runner{Dir: filepath.Dir(file)}
	return inFolder.Command("ls-files", "--error-unmatch", "--", ":(literal)"+filepath.Base(file)).Run(ctx) == nil
}

// Document returns the page or the stand-up, if it is to be printed.
func (r *Report) Document() string { return r.page }

func (r *Report) add(ctx context.Context, w *workspace.Workspace, request ReportRequest) error {
	w.StartStatus(ctx)
	states, statesErr := branches.States(ctx, w)
	current, err := w.State(ctx)
	if err := cmp.Or(statesErr, err); err != nil {
		return err
	}
	if request.Standup {
		request.Author = cmp.Or(request.Author, w.Identity().Email)
	}
	if !r.Everywhere && r.Task != "" && len(current.Records) == 0 {
		return fault.Usage(fault.NotFound, "nothing is recorded for %s", r.Task).Hint("git session tasks --all")
	}
	within, err := parsePeriod(request.Since, request.Until, current, w.Env.Now())
	if err != nil {
		return err
	}
	if request.Since == "" && request.HTML == "" {
		within.since = lastWorkingDay(states, cmp.Or(within.until, r.Made), request.Author)
	}
	if len(r.paths) == 0 || within.since.Before(r.Since) {
		r.Since = within.since
	}
	r.Until = within.until
	r.paths = append(r.paths, w.Repo.WorkTree)
	tasks, err := r.reportTasks(ctx, w, states, within, request.Author)
	for _, t := range tasks {
		if request.HTML == "" {
			t.Events = slices.DeleteFunc(t.Events, func(e timeline.Event) bool { return e.Kind == timeline.Passed || e.Kind == timeline.CheckFailed })
		}
		if request.Standup && !t.isAuthors { // what is next there is someone else's
			t.PendingNext = ""
			t.Questions, t.OtherQuestions, t.Blockers = []entry.Entry{}, []entry.Entry{}, []entry.Entry{}
		}
		isOpen := !t.Phase.IsClosed() && t.Task != "" && t.isAuthors
		isOnBoard := request.HTML != "" || len(t.WaitingLines(false)) > 0
		isNamed := r.Task == "" || r.Task == t.Task
		isWanted := len(t.Events) > 0
		if isOpen && isOnBoard {
			isWanted = true
		}
		if isWanted && isNamed {
			r.include(t)
		}
	}
	return err
}

// include adds a task, or joins it with what another clone has of it. The clone with the later
// record says how it stands.
func (r *Report) include(t TaskReport) {
	isKnown := func(e timeline.Event) bool {
		return slices.ContainsFunc(r.Tasks, func(other TaskReport) bool {
			return other.Repository != t.Repository && slices.ContainsFunc(other.Events, func(known timeline.Event) bool { return known.ID == e.ID })
		})
	}
	if len(r.paths) > 1 {
		t.Events = slices.DeleteFunc(t.Events, isKnown)
	}
	i := slices.IndexFunc(r.Tasks, func(other TaskReport) bool { return other.origin == t.origin && t.origin != "" })
	switch {
	case i >= 0:
		known := &r.Tasks[i]
		known.Events = append(known.Events, t.Events...)
		timeline.Arrange(known.Events, r.Made.Location())
		if t.At.After(known.At) {
			known.Summary = t.Summary
		}
	case t.Task != "" || len(t.Events) > 0:
		r.Tasks = append(r.Tasks, t)
	}
}

func (r *Report) nameRepositories() {
	r.Repositories = list.OrEmpty(text.ShortPaths(r.paths))
	for i, t := range r.Tasks {
		r.Tasks[i].RepositoryName = r.Repositories[slices.Index(r.paths, t.Repository)]
	}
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

func (r *Report) reportTasks(ctx context.Context, w *workspace.Workspace, states []*task.State, within period, author string) (tasks []TaskReport, err error) {
	loader := load.New(ctx, w, load.Whole)
	defer loader.Close()
	var claims []branches.Claim
	err = eachRow(ctx, w, loader, states, rows{withClosed: true}, func(v *task.View, row board.Summary) {
		isAuthors := func(made *record.Record) bool { return isByAuthor(author, made.Author, made.Who()) }
		records := v.State.Stored().Records
		isAuthorsWork := func(made *record.Record) bool { return isAuthors(made) && !made.IsReply() }
		t := TaskReport{Summary: row, isAuthors: author == "" || slices.ContainsFunc(records, isAuthorsWork)}
		t.Events = timeline.Of(v, func(made *record.Record) bool { return within.holdsRecord(made) && isAuthors(made) })
		if len(records) > 0 {
			t.origin = records[0].ID
		}
		if r.Author != "" {
			r.authors = record.Distinct(r.authors, list.Map(records, (*record.Record).Who))
			r.isAuthorKnown = r.isAuthorKnown || slices.ContainsFunc(records, isAuthors)
		}
		tasks = append(tasks, t)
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
			isAuthors := isByAuthor(author, c.Author, c.Email)
			r.isAuthorKnown = r.isAuthorKnown || isAuthors
			if within.holds(c.Authored) && isAuthors {
				c.Subject = w.Secrets().Mask(text.Clean(c.Subject))
				t.Events = append(t.Events, timeline.OfCommit(c))
			}
		}
		timeline.Arrange(t.Events, w.Env.Now().Location())
	}
	return tasks, err
}
