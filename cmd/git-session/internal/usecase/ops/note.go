package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// NoteRequest is a progress report, the current goal, a rule, a trap to avoid, or what to do next.
type NoteRequest struct {
	Text    workspace.Text  `arg:"" optional:"" json:"text,omitempty" help:"What to record."`
	Goal    bool            `json:"goal,omitempty" help:"It is the current goal."`
	Caution bool            `json:"caution,omitempty" help:"It is a trap to avoid."`
	Rule    bool            `json:"rule,omitempty" help:"It is a standing rule of the user's, to be shown with the constraints."`
	Cost    workspace.Text  `json:"cost,omitempty" placeholder:"AMOUNT" help:"What the step cost, such as 0.42 USD or 1200 tokens."`
	Next    workspace.Text  `json:"next,omitempty" placeholder:"TEXT" help:"What to do next. It replaces the present Next."`
	File    workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file that it is about, besides those that it names."`
}

func (r *NoteRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	needsText := r.Next == "" || r.Goal || r.Caution || r.Rule || r.Cost != ""
	switch {
	case r.Goal && r.Caution, r.Goal && r.Rule, r.Caution && r.Rule:
		return fault.Usage("usage", "a note can be only one of a goal, a rule and a caution").Hint("record two notes")
	case r.Text == "" && needsText:
		return fault.Usage("empty", "the text is empty").Hint(`git session note "what was done", or git session note --next "what to do next"`)
	case r.Text != "":
		if err := r.addNote(ctx, w, tx); err != nil || r.Next == "" {
			return err
		}
	}
	if said := tx.State.SaidNext(); len(said) > 0 && said[0].Text == string(r.Next) {
		isOvertaken := slices.ContainsFunc(tx.State.Items, func(item *task.Item) bool { return item.WasFinishedAfter(said[0].Record) })
		isDrafted := said[0].Record.Handoff != nil && said[0].Record.Handoff.NextItem != ""
		if !isOvertaken && !isDrafted {
			tx.Skip(said[0].Record)
			return nil
		}
	}
	return tx.Add(bound(w, record.KindNext, r.Next, r.File))
}

func (r *NoteRequest) addNote(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) (err error) {
	note := record.Record{Kind: record.KindNote, Text: string(r.Text), Body: record.Body{Files: w.NamedFiles(r.File.Strings())}}
	switch {
	case r.Goal:
		note.Kind = record.KindGoal
	case r.Rule:
		note.Kind = record.KindCaution
		note.Rule = true
	case r.Caution:
		note = tied(ctx, w, tx, bound(w, record.KindCaution, r.Text, r.File))
	}
	if r.Cost == "" {
		return addText(tx, note)
	}
	if note.Cost, err = parseCost(string(r.Cost)); err != nil {
		return err
	}
	return tx.Add(note) // it adds to the total, so it is never a repeat
}

// bound returns a record that says so when a path that it is about goes away.
func bound(w *workspace.Workspace, kind record.Kind, words workspace.Text, files workspace.Files) record.Record {
	return record.Record{Kind: kind, Text: string(words), Body: record.Body{Files: w.NamedFiles(files.Strings(), string(words))}}
}

// tied ties a lesson to the work that it came from. On a clean tree that is its author's commit of a moment
// ago, unless it names other files. Else one that names no file is tied to those being changed, if they are few.
func tied(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, lesson record.Record) record.Record {
	if tx.Code == nil {
		return lesson
	}
	named := record.Paths(lesson.Files)
	for _, e := range lesson.Evidence {
		if e.Kind == record.ByFile {
			named = append(named, e.Ref)
		}
	}
	changing := worktree.Paths(tx.Code.WorkWithout(tx.State.Outputs()))
	if len(changing) == 0 {
		commit := justCommitted(ctx, w)
		changing = commit.Files()
		isAboutIt := len(named) == 0 || slices.ContainsFunc(named, func(path string) bool { return slices.Contains(changing, path) })
		if len(changing) > 0 && isAboutIt {
			lesson.About = commit.Signature()
		}
	}
	if len(named) == 0 && len(changing) <= record.MaxNear {
		lesson.Near = record.Distinct(lesson.Near, changing)
	}
	return lesson
}

// justCommitted returns HEAD if the user has made it on this branch within the hour, and it is no handoff.
func justCommitted(ctx context.Context, w *workspace.Workspace) task.Commit {
	head, _ := w.History().Between(ctx, "", w.Position.Head, 1) // a lesson is worth keeping untied
	if len(head) == 0 || !head[0].IsBy(w.Identity().Email) || w.Env.Now().Sub(head[0].Authored) > time.Hour {
		return task.Commit{}
	}
	isOfAnother := cmp.Or(w.History().MadeOn(ctx)[head[0].ID], w.Position.Branch) != w.Position.Branch
	if isOfAnother || len(head[0].Generated) > 0 {
		return task.Commit{}
	}
	return head[0]
}

// inherited returns the files that a record passes on to one that replaces or answers it.
func inherited(w *workspace.Workspace, from *record.Record) []string {
	const maxTies = 20
	return list.First(list.Where(from.Ties(), w.Files.Exists), maxTies)
}

func (r *NoteRequest) isLesson() bool { return r.Caution }

func (r *NoteRequest) needs() workspace.Filter {
	if r.Next != "" {
		return nil
	}
	return neededToAdd(r.Text)
}

// neededToAdd picks the records that addText looks at.
func neededToAdd(typed workspace.Text) workspace.Filter {
	normal := text.Normal(string(typed))
	return func(kind record.Kind, other string) bool {
		switch kind {
		case record.KindBrief, record.KindGoal, record.KindClose, record.KindResume, record.KindDrop:
			return true
		}
		return text.Normal(other) == normal
	}
}

// addText adds a record that only holds a text, unless the task has it already.
func addText(tx *workspace.Tx, r record.Record) error {
	existing := tx.State.Find(r.Kind, r.Text)
	if goal := tx.State.Goal; r.Kind == record.KindGoal && goal != nil && goal.Clock > tx.State.GoalRevisedAt() && text.Normal(goal.Text) == text.Normal(r.Text) {
		existing = goal
	}
	if existing != nil {
		tx.Skip(existing)
		return nil
	}
	noticeRestatement(tx, r)
	return tx.Add(r)
}

// noticeRestatement warns of a copy that could drift from the brief's own words.
func noticeRestatement(tx *workspace.Tx, r record.Record) {
	if len(tx.State.Revisions()) == 0 || r.Source != nil {
		return
	}
	brief := tx.State.Brief()
	lines := []string{brief.Goal}
	for _, list := range brief.Lists() {
		lines = append(lines, *list.Entries...)
	}
	if loose := text.Loose(r.Text); slices.ContainsFunc(lines, func(line string) bool { return text.Loose(line) == loose }) {
		tx.Notice("record what is new; git session brief shows the brief", "%q only restates the brief", text.Shorten(r.Text, 80))
	}
}

// TriedRequest records a dead end.
type TriedRequest struct {
	Text workspace.Text  `arg:"" json:"text" help:"What was tried, and why it failed."`
	File workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file that it is about, besides those that it names."`
}

func (r *TriedRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	return addText(tx, tied(ctx, w, tx, bound(w, record.KindTried, r.Text, r.File)))
}

func (*TriedRequest) isLesson() bool { return true }

func (r *TriedRequest) needs() workspace.Filter { return neededToAdd(r.Text) }

// RememberRequest records a lesson for all tasks.
type RememberRequest struct {
	Text workspace.Text  `arg:"" json:"text" help:"The lesson."`
	File workspace.Files `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file that it is about, besides those that it names."`
}

func (r *RememberRequest) apply(_ context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	memory, err := tx.Memory()
	if err != nil {
		return err
	}
	if known := memory.Find(record.KindRemember, string(r.Text)); known != nil {
		tx.Skip(known)
		return nil
	}
	return tx.Add(bound(w, record.KindRemember, r.Text, r.File))
}
