package ops

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/importer"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// BriefRequest shows the brief, or makes a new revision of it.
type BriefRequest struct {
	From        string          `json:"from,omitempty" xor:"whole" placeholder:"FILE" help:"Replace it with Markdown, an issue form, or the JSON of gh issue view; - for standard input."`
	Edit        bool            `json:"edit,omitempty" xor:"whole" help:"Change it in git's editor."`
	Merge       bool            `json:"merge,omitempty" help:"With --from: keep what flags and the editor have added."`
	Goal        workspace.Text  `json:"goal,omitempty" placeholder:"TEXT" help:"Set the goal."`
	Accept      workspace.Texts `json:"accept,omitempty" sep:"none" aliases:"acceptance" placeholder:"TEXT" help:"Add an acceptance criterion."`
	Verify      workspace.Texts `json:"verification,omitempty" name:"verification" sep:"none" aliases:"verify" placeholder:"TEXT" help:"Add a way to verify it. A command becomes a check."`
	Constraint  workspace.Texts `json:"constraint,omitempty" sep:"none" aliases:"constraints" placeholder:"TEXT" help:"Add a constraint."`
	Scope       workspace.Texts `json:"scope,omitempty" sep:"none" placeholder:"TEXT" help:"Add to the scope."`
	OutOfScope  workspace.Texts `json:"out_of_scope,omitempty" sep:"none" placeholder:"TEXT" help:"Add something that is out of scope."`
	Input       workspace.Texts `json:"input,omitempty" sep:"none" aliases:"inputs" placeholder:"TEXT" help:"Add an input. A file joins the files to open."`
	Deliverable workspace.Texts `json:"deliverable,omitempty" sep:"none" aliases:"deliverables" placeholder:"TEXT" help:"Add a deliverable."`
	Question    workspace.Texts `json:"question,omitempty" sep:"none" aliases:"open-question,open-questions" placeholder:"TEXT" help:"Add an open question."`
	Source      workspace.Texts `json:"source,omitempty" sep:"none" placeholder:"TEXT" help:"Add where the task came from."`
}

func (r BriefRequest) additions() *record.Brief {
	return &record.Brief{
		Goal:          string(r.Goal),
		Source:        r.Source.Strings(),
		Scope:         r.Scope.Strings(),
		Inputs:        r.Input.Strings(),
		Deliverables:  r.Deliverable.Strings(),
		Constraints:   r.Constraint.Strings(),
		Acceptance:    r.Accept.Strings(),
		Verification:  r.Verify.Strings(),
		OpenQuestions: r.Question.Strings(),
		OutOfScope:    r.OutOfScope.Strings(),
	}
}

// Briefed is the result of brief.
type Briefed struct {
	*report.Recorded
	Brief packet.Brief `json:"brief"`
	// Text is the brief as Markdown, or after a change, the diff.
	Text string `json:"text"`
	// Missing names the fields that are empty.
	Missing []string `json:"missing"`
}

// Brief shows or revises the task's contract.
func Brief(ctx context.Context, w *workspace.Workspace, request BriefRequest) (*Briefed, error) {
	if err := w.Accept(&request); err != nil {
		return nil, err
	}
	if request.Merge && request.From == "" {
		return nil, fault.Usage("usage", "--merge needs --from").Hint("git session brief --from FILE --merge")
	}
	if request.Goal != "" || request.From != "" && !request.Merge {
		if err := w.LeaveClosedTask(ctx); err != nil {
			return nil, err
		}
	}
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	before, err := renderBrief(ctx, w, c.State)
	if err != nil {
		return nil, err
	}
	result := &Briefed{Recorded: &report.Recorded{Records: []entry.Entry{}}, Text: before}
	if !reflect.ValueOf(request).IsZero() {
		if result.Recorded, err = reviseBrief(ctx, w, c, request, before); err != nil {
			return nil, err
		}
		after, err := renderBrief(ctx, w, c.State)
		if err != nil {
			return nil, err
		}
		revision := c.State.Brief().Revision
		_, result.Text, _ = strings.Cut(string(diff.Diff(fmt.Sprint("revision ", revision-1), []byte(before), fmt.Sprint("revision ", revision), []byte(after))), "\n")
	}
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err != nil {
		return nil, err
	}
	result.Brief = packet.BriefOf(view)
	result.Missing = missingFields(c.State.Brief())
	result.Notices = append(result.Notices, briefNotices(w, c.State, result.Missing)...)
	return result, nil
}

// renderBrief takes the records at their word, so that a diff shows only what was revised.
func renderBrief(ctx context.Context, w *workspace.Workspace, state *task.State) (string, error) {
	view, err := load.Here(ctx, w, state, nil)
	if err != nil {
		return "", err
	}
	out, err := w.Templates.Render("brief", packet.OfTask(view))
	return strings.TrimRight(out, "\n") + "\n", err
}

func reviseBrief(ctx context.Context, w *workspace.Workspace, c *workspace.Current, request BriefRequest, current string) (result *report.Recorded, err error) {
	var whole imported
	typed := request.additions()
	switch {
	case request.From != "":
		whole, err = readDocument(w, request.From, c.Code, true)
	case request.Edit:
		var edited string
		edited, err = w.Edit(ctx, workspace.BriefForm, current)
		if err == nil {
			whole.source.Path = "the editor"
			whole.Document, err = parseDocument(w, edited, whole.source.Path, true)
		}
	}
	if err != nil {
		return nil, err
	}
	if whole.Document != nil {
		whole.promoteGoal()
		if reflect.ValueOf(whole.Brief).IsZero() {
			return nil, fault.Usage("empty", "%s holds no brief, so nothing was changed", whole.source.Path).Hint(`git session brief --goal "the goal" --accept "a criterion"`)
		}
	}
	known := task.Commands(c.State.Brief())
	result, err = w.Update(ctx, c, func(tx *workspace.Tx) error {
		if request.Merge {
			kept := tx.State.Typed()
			kept.Merge(typed)
			return reviseFrom(w, tx, whole, kept, true)
		}
		return reviseFrom(w, tx, whole, typed, request.From != "")
	})
	if err != nil {
		return result, err
	}
	// What the user typed needs no approval.
	asTyped := *typed
	asTyped.Dir = c.State.Brief().Dir
	commands := task.Commands(&asTyped)
	if request.Edit {
		whole.Brief.Dir = asTyped.Dir
		commands = append(commands, slices.DeleteFunc(task.Commands(&whole.Brief), func(c string) bool { return slices.Contains(known, c) })...)
	}
	return result, w.Trust.Approve(ctx, commands...)
}

// promoteGoal takes the first paragraph as the goal of a brief that names none.
func (file imported) promoteGoal() {
	if file.Brief.Goal == "" && len(file.Entries) > 0 && file.Entries[0].Field == importer.Unplaced && !strings.HasPrefix(file.Entries[0].Text, "#") {
		file.Brief.Goal = file.Entries[0].Text
		file.Entries = file.Entries[1:]
	}
}

func reviseFrom(w *workspace.Workspace, tx *workspace.Tx, whole imported, typed *record.Brief, isNewSource bool) error {
	brief := tx.State.Brief()
	var source *record.Source
	if latest := tx.State.Revisions().Latest(); latest != nil {
		source = latest.Source
	}
	if whole.Document != nil {
		replacement := whole.Brief
		brief = &replacement
	}
	origin := record.Body{Source: source}
	if isNewSource {
		source = &whole.source
		origin = record.Body{Source: source, Typed: typed}
	}
	brief.Merge(typed)
	brief.Dir = folderOf(w, brief, source, tx.State.Brief())
	revised, err := revise(tx, brief, origin)
	if latest := tx.State.Revisions().Latest(); err == nil && !revised {
		// The same brief in a changed file still has to be bound to that file again.
		if isNewSource && source.Blob != "" && (latest.Source == nil || latest.Source.File != source.File) {
			err = addRevision(tx, brief, origin)
		} else {
			tx.Skip(latest)
		}
	}
	if err != nil || whole.Document == nil {
		return err
	}
	return importEntries(tx, whole)
}

// revise makes brief the next revision, unless it says what the present one does.
func revise(tx *workspace.Tx, brief *record.Brief, origin record.Body) (revised bool, err error) {
	words := func(b *record.Brief) string {
		all := []string{b.Goal}
		for _, list := range b.Lists() {
			all = append(append(all, "\x00"), *list.Entries...)
		}
		return text.Normal(strings.Join(all, "\x00"))
	}
	if words(brief) == words(tx.State.Brief()) {
		return false, nil
	}
	return true, addRevision(tx, brief, origin)
}

func addRevision(tx *workspace.Tx, brief *record.Brief, origin record.Body) error {
	origin.Brief = brief
	brief.Revision = tx.State.Brief().Revision + 1
	return tx.Add(record.Record{
		Kind:       record.KindBrief,
		Supersedes: tx.State.Revisions().IDs(),
		Body:       origin,
		Text:       strings.TrimSuffix(fmt.Sprintf("revision %d: %s", brief.Revision, text.Shorten(text.OneLine(brief.Goal), 200)), ": "),
	})
}

// missingFields returns the empty fields, those that matter most first.
func missingFields(brief *record.Brief) []string {
	missing := []string{}
	if brief.Goal == "" {
		missing = append(missing, "goal")
	}
	var others []string
	for _, list := range brief.Lists() {
		switch {
		case len(*list.Entries) > 0:
		case list.Entries == &brief.Acceptance || list.Entries == &brief.Verification:
			missing = append(missing, list.Name)
		default:
			others = append(others, list.Name)
		}
	}
	return append(missing, others...)
}

func briefNotices(w *workspace.Workspace, state *task.State, missing []string) []report.Notice {
	essential := map[string]report.Notice{
		"goal":         {Text: "the brief has no goal", Fix: `git session brief --goal "what it is for"`},
		"acceptance":   {Text: "the brief has no acceptance criteria, so nothing says when it is done", Fix: `git session brief --accept "a criterion"`},
		"verification": {Text: "the brief has no verification", Fix: `git session brief --verification "COMMAND"`},
	}
	var notices []report.Notice
	var others []string
	for _, field := range missing {
		if notice, ok := essential[field]; ok {
			notices = append(notices, notice)
		} else {
			others = append(others, strings.ReplaceAll(field, "_", " "))
		}
	}
	if len(others) > 0 {
		notices = append(notices, report.Notice{Text: "empty in the brief: " + strings.Join(others, ", ")})
	}
	if brief := state.Brief(); brief.Dir == "" && w.Paths.UserFolder() != "" && len(task.Commands(brief)) > 0 {
		notices = append(notices, report.Notice{Text: "its commands run at the top of the work tree", Fix: "to run them here, name a file of this folder: git session brief --input FILE"})
	}
	if pending := w.Trust.Pending(config.ApprovalsForChecks(w.Checks(state))); len(pending) > 0 {
		notices = append(notices, report.Notice{Text: text.Count(len(pending), "check") + " will run only once approved", Fix: "git session trust"})
	}
	return notices
}
