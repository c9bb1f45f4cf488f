package session

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/importer"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// BriefRequest shows the brief, or makes a new revision of it.
type BriefRequest struct {
	From        string     `json:"from,omitempty" xor:"whole" placeholder:"FILE" help:"Replace it with Markdown, an issue form, or the JSON of gh issue view; - for standard input."`
	Edit        bool       `json:"edit,omitempty" xor:"whole" help:"Change it in git's editor."`
	Goal        Text       `json:"goal,omitempty" placeholder:"TEXT" help:"Set the goal."`
	Accept      List[Text] `json:"accept,omitempty" sep:"none" aliases:"acceptance" placeholder:"TEXT" help:"Add an acceptance criterion."`
	Verify      List[Text] `json:"verification,omitempty" name:"verification" sep:"none" aliases:"verify" placeholder:"TEXT" help:"Add a way to verify it. A command becomes a check."`
	Constraint  List[Text] `json:"constraint,omitempty" sep:"none" aliases:"constraints" placeholder:"TEXT" help:"Add a constraint."`
	Scope       List[Text] `json:"scope,omitempty" sep:"none" placeholder:"TEXT" help:"Add to the scope."`
	OutOfScope  List[Text] `json:"out_of_scope,omitempty" sep:"none" placeholder:"TEXT" help:"Add something that is out of scope."`
	Input       List[Text] `json:"input,omitempty" sep:"none" aliases:"inputs" placeholder:"TEXT" help:"Add an input. A file joins the files to open."`
	Deliverable List[Text] `json:"deliverable,omitempty" sep:"none" aliases:"deliverables" placeholder:"TEXT" help:"Add a deliverable."`
	Question    List[Text] `json:"question,omitempty" sep:"none" aliases:"open-question,open-questions" placeholder:"TEXT" help:"Add an open question."`
	Source      List[Text] `json:"source,omitempty" sep:"none" placeholder:"TEXT" help:"Add where the task came from."`
}

func (r BriefRequest) additions() *record.Brief {
	return &record.Brief{
		Goal: string(r.Goal), Source: r.Source.strings(), Scope: r.Scope.strings(), Inputs: r.Input.strings(), Deliverables: r.Deliverable.strings(),
		Constraints: r.Constraint.strings(), Acceptance: r.Accept.strings(), Verification: r.Verify.strings(),
		OpenQuestions: r.Question.strings(), OutOfScope: r.OutOfScope.strings(),
	}
}

// Briefed is the result of brief.
type Briefed struct {
	*Recorded
	Brief packet.Brief `json:"brief"`
	// Text is the brief as Markdown, or after a change, the diff.
	Text string `json:"text"`
	// Missing names the fields that are empty.
	Missing []string `json:"missing"`
}

// Brief shows or revises the task's contract.
func (s *Session) Brief(ctx context.Context, request BriefRequest) (*Briefed, error) {
	if err := s.accept(&request); err != nil {
		return nil, err
	}
	v, err := s.viewTask(ctx)
	if err != nil {
		return nil, err
	}
	before, err := s.renderBrief(v.state, v.code)
	if err != nil {
		return nil, err
	}
	result := &Briefed{Recorded: &Recorded{Records: []packet.Entry{}}, Text: before}
	if !reflect.ValueOf(request).IsZero() {
		if result.Recorded, err = v.reviseBrief(ctx, request, before); err != nil {
			return nil, err
		}
		after, err := s.renderBrief(v.state, v.code)
		if err != nil {
			return nil, err
		}
		revision := v.state.Brief().Revision
		_, result.Text, _ = strings.Cut(string(diff.Diff(fmt.Sprint("revision ", revision-1), []byte(before), fmt.Sprint("revision ", revision), []byte(after))), "\n")
	}
	result.Brief, result.Missing = packet.BriefOf(v.state, v.code, s.env.Now()), missingFields(v.state.Brief())
	result.Notices = append(result.Notices, s.briefNotices(ctx, v.state, result.Missing)...)
	return result, nil
}

func (s *Session) renderBrief(state *task.State, code *worktree.Scan) (string, error) {
	f := s.baseFacts(state)
	f.Code = code
	out, err := s.render("brief", packet.Build(f))
	return strings.TrimRight(out, "\n") + "\n", err
}

func (v *taskView) reviseBrief(ctx context.Context, request BriefRequest, current string) (result *Recorded, err error) {
	var whole imported
	typed := request.additions()
	switch {
	case request.From != "":
		whole, err = v.readDocument(ctx, request.From, v.code, true)
	case request.Edit:
		var edited string
		if edited, err = v.edit(ctx, "BRIEF_EDITMSG.md", current); err == nil {
			whole.source.Path = "the editor"
			whole.Document, err = v.parseDocument(edited, whole.source.Path, true)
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
	known := task.Commands(v.state.Brief())
	result, err = v.write(ctx, func(d *draft) error {
		d.code, v.state = v.code, d.state
		return d.reviseFrom(whole, typed, request.From != "")
	})
	if err != nil {
		return result, err
	}
	// What the user typed needs no approval.
	commands := task.Commands(typed)
	if request.Edit {
		commands = append(commands, slices.DeleteFunc(task.Commands(&whole.Brief), func(c string) bool { return slices.Contains(known, c) })...)
	}
	return result, v.trust.Approve(ctx, commands...)
}

// promoteGoal takes the first paragraph as the goal of a brief that names none.
func (file imported) promoteGoal() {
	if file.Brief.Goal == "" && len(file.Entries) > 0 && file.Entries[0].Field == importer.Unplaced && !strings.HasPrefix(file.Entries[0].Text, "#") {
		file.Brief.Goal, file.Entries = file.Entries[0].Text, file.Entries[1:]
	}
}

func (d *draft) reviseFrom(whole imported, typed *record.Brief, isNewSource bool) error {
	brief := d.state.Brief()
	var source *record.Source
	if latest := d.state.Revisions().Latest(); latest != nil {
		source = latest.Source
	}
	if whole.Document != nil {
		replacement := whole.Brief
		brief = &replacement
	}
	if isNewSource {
		source = &whole.source
	}
	brief.Merge(typed)
	revised, err := d.revise(brief, source)
	if latest := d.state.Revisions().Latest(); err == nil && !revised {
		// The same brief in a changed file still has to be bound to that file again.
		if isNewSource && source.Blob != "" && (latest.Source == nil || latest.Source.File != source.File) {
			err = d.addRevision(brief, source)
		} else {
			err = d.skip(latest)
		}
	}
	if err != nil || whole.Document == nil {
		return err
	}
	return d.importEntries(whole)
}

// revise makes brief the next revision, unless it says what the present one does.
func (d *draft) revise(brief *record.Brief, source *record.Source) (revised bool, err error) {
	words := func(b *record.Brief) string {
		all := []string{b.Goal}
		for _, list := range b.Lists() {
			all = append(append(all, "\x00"), *list.Entries...)
		}
		return text.Normal(strings.Join(all, "\x00"))
	}
	if words(brief) == words(d.state.Brief()) {
		return false, nil
	}
	return true, d.addRevision(brief, source)
}

func (d *draft) addRevision(brief *record.Brief, source *record.Source) error {
	brief.Revision = d.state.Brief().Revision + 1
	return d.add(record.Record{
		Kind: record.KindBrief, Supersedes: d.state.Revisions().IDs(), Body: record.Body{Brief: brief, Source: source},
		Text: strings.TrimSuffix(fmt.Sprintf("revision %d: %s", brief.Revision, text.Shorten(text.OneLine(brief.Goal), 200)), ": "),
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

func (s *Session) briefNotices(ctx context.Context, state *task.State, missing []string) []Notice {
	essential := map[string]Notice{
		"goal":         {"the brief has no goal", `git session brief --goal "what it is for"`},
		"acceptance":   {"the brief has no acceptance criteria, so nothing says when it is done", `git session brief --accept "a criterion"`},
		"verification": {"the brief has no verification", `git session brief --verification "COMMAND"`},
	}
	var notices []Notice
	var others []string
	for _, field := range missing {
		if notice, ok := essential[field]; ok {
			notices = append(notices, notice)
		} else {
			others = append(others, strings.ReplaceAll(field, "_", " "))
		}
	}
	if len(others) > 0 {
		notices = append(notices, Notice{Text: "empty in the brief: " + strings.Join(others, ", ")})
	}
	if pending := s.unapproved(approvalsForChecks(s.checks(ctx, state))); len(pending) > 0 {
		notices = append(notices, Notice{text.Count(len(pending), "check") + " will run only once approved", "git session trust"})
	}
	return notices
}
