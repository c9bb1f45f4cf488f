package ops

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// AskRequest records an open question.
type AskRequest struct {
	Text     workspace.Text  `arg:"" json:"text" help:"The question."`
	Option   workspace.Texts `json:"option,omitempty" sep:"none" placeholder:"TEXT" help:"A possible answer."`
	Scope    bool            `json:"scope,omitempty" help:"It would change the scope, so it is decided only once the brief is revised."`
	Blocking bool            `json:"blocking,omitempty" help:"The task cannot go on until it is answered."`
}

func (r *AskRequest) apply(_ context.Context, _ *workspace.Workspace, tx *workspace.Tx) error {
	question := record.Record{Kind: record.KindAsk, Text: string(r.Text)}
	if len(r.Option) > 0 || r.Scope || r.Blocking {
		question.Question = &record.Question{Options: r.Option.Strings(), Scope: r.Scope, Blocking: r.Blocking}
	}
	return addQuestion(tx, question)
}

func addQuestion(tx *workspace.Tx, question record.Record) error {
	if same := tx.State.Find(record.KindAsk, question.Text); same != nil && tx.State.IsStanding(same.ID) {
		if question.Question == nil || reflect.DeepEqual(same.Question, question.Question) {
			tx.Skip(same)
			return nil
		}
		question.Supersedes = []string{same.ID}
	}
	return tx.Add(question)
}

// AnswerRequest answers a question or rules on a proposal.
type AnswerRequest struct {
	ID       string                 `arg:"" json:"id" help:"The question's id, or a piece of its text."`
	Text     workspace.Text         `arg:"" json:"text" help:"The answer."`
	Evidence workspace.List[string] `json:"evidence,omitempty" sep:"none" placeholder:"E" help:"What it rests on: verify (a current pass), FILE, FILE:LINE[-LINE] or a commit."`
	By       workspace.Text         `json:"by,omitempty" placeholder:"NAME" help:"The person who ruled. The default is you, unless you are an agent."`
}

func (r *AnswerRequest) readsCode() bool { return len(r.Evidence) > 0 }

func (r *AnswerRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) error {
	question, err := tx.State.FindQuestion(r.ID)
	if turned, findErr := turnToHolder(ctx, w, tx, r.ID, err); findErr != nil {
		return findErr
	} else if turned {
		question, err = tx.State.FindQuestion(r.ID)
	}
	if err != nil {
		return err
	}
	previous := question.Answer
	by := r.By
	if len(r.Evidence) == 0 && by == "" && w.Env.Agent == "" { // a person who answers has ruled
		by = workspace.Text(w.Identity().Name)
	}
	answer := record.Record{Kind: record.KindAnswer, Text: string(r.Text), Body: record.Body{Target: question.ID, Near: inherited(w, question.Record)}}
	if answer.Evidence, err = evidence(ctx, w, tx, r.Evidence, by); err != nil {
		return err
	}
	if previous != nil && text.Normal(previous.Text) == text.Normal(answer.Text) && slices.Equal(previous.Evidence, answer.Evidence) {
		tx.Skip(previous)
		return nil
	}
	switch {
	case len(answer.Evidence) == 0:
		tx.Notice(fmt.Sprintf("git session answer %s ANSWER --evidence verify|FILE|COMMIT, or --by NAME", record.Short(question.ID)),
			"kept as a proposed answer, since it has no evidence")
	case previous != nil:
		answer.Supersedes = []string{previous.ID}
	}
	if err := tx.Add(answer); err != nil {
		return err
	}
	if slices.ContainsFunc(tx.State.Questions, func(q *task.Question) bool { return q.ID == question.ID && q.IsRuled() }) {
		tx.Notice("git session brief --scope TEXT, or --out-of-scope TEXT", "it changes the scope, so it stays open until the brief is revised")
	}
	return nil
}
