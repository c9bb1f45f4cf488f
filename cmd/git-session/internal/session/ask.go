package session

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// AskRequest records an open question.
type AskRequest struct {
	Text     Text       `arg:"" json:"text" help:"The question."`
	Option   List[Text] `json:"option,omitempty" sep:"none" placeholder:"TEXT" help:"A possible answer."`
	Scope    bool       `json:"scope,omitempty" help:"It would change the scope, so it is decided only once the brief is revised."`
	Blocking bool       `json:"blocking,omitempty" help:"The task cannot go on until it is answered."`
}

func (r *AskRequest) apply(_ context.Context, d *draft) error {
	question := record.Record{Kind: record.KindAsk, Text: string(r.Text)}
	if len(r.Option) > 0 || r.Scope || r.Blocking {
		question.Question = &record.Question{Options: r.Option.strings(), Scope: r.Scope, Blocking: r.Blocking}
	}
	return d.addQuestion(question)
}

func (d *draft) addQuestion(question record.Record) error {
	if same := d.state.Find(record.KindAsk, question.Text); same != nil && d.state.IsStanding(same.ID) {
		if question.Question == nil || reflect.DeepEqual(same.Question, question.Question) {
			return d.skip(same)
		}
		question.Supersedes = []string{same.ID}
	}
	return d.add(question)
}

// AnswerRequest answers a question or rules on a proposal.
type AnswerRequest struct {
	ID       string       `arg:"" json:"id" help:"The question's id, or a piece of its text."`
	Text     Text         `arg:"" json:"text" help:"The answer."`
	Evidence List[string] `json:"evidence,omitempty" sep:"none" placeholder:"E" help:"What it rests on: verify (a current pass), a file or a commit."`
	By       Text         `json:"by,omitempty" placeholder:"NAME" help:"The person who ruled. The default is you, unless you are an agent."`
}

func (r *AnswerRequest) readsCode() bool { return len(r.Evidence) > 0 }

func (r *AnswerRequest) apply(ctx context.Context, d *draft) error {
	question, previous, err := findQuestion(d.state, r.ID)
	if err != nil {
		return err
	}
	by := r.By
	if len(r.Evidence) == 0 && by == "" && d.env.Agent == "" { // a person who answers has ruled
		by = Text(d.identity().Name)
	}
	answer := record.Record{Kind: record.KindAnswer, Text: string(r.Text), Body: record.Body{Target: question.ID}}
	if answer.Evidence, err = d.evidence(ctx, r.Evidence, by); err != nil {
		return err
	}
	if previous != nil && text.Normal(previous.Text) == text.Normal(answer.Text) && slices.Equal(previous.Evidence, answer.Evidence) {
		return d.skip(previous)
	}
	switch {
	case len(answer.Evidence) == 0:
		d.notice(fmt.Sprintf("git session answer %s ANSWER --evidence verify|FILE|COMMIT, or --by NAME", record.Short(question.ID)),
			"kept as a proposed answer, since it has no evidence")
	case previous != nil:
		answer.Supersedes = []string{previous.ID}
	}
	if err := d.add(answer); err != nil {
		return err
	}
	if slices.ContainsFunc(d.state.Questions, func(q *task.Question) bool { return q.ID == question.ID && q.IsRuled() }) {
		d.notice("git session brief --scope TEXT, or --out-of-scope TEXT", "it changes the scope, so it stays open until the brief is revised")
	}
	return nil
}

// findQuestion prefers open questions, and then finds those that have an answer.
func findQuestion(state *task.State, wanted string) (question, answer *record.Record, err error) {
	var open, answered []candidate[[2]*record.Record]
	for _, q := range state.Questions {
		open = append(open, candidate[[2]*record.Record]{[]string{q.ID}, q.Text, [2]*record.Record{q.Record, q.Answer}})
	}
	for _, decision := range state.Decisions {
		if q := decision.Question; q != nil {
			answered = append(answered, candidate[[2]*record.Record]{[]string{q.ID, decision.ID}, q.Text, [2]*record.Record{q, decision.Record}})
		}
	}
	const listing = "git session status lists them under Open questions"
	found, err := resolve(wanted, open, "question", listing)
	if isNotFound(err) {
		found, err = resolve(wanted, answered, "question", listing)
	}
	return found[0], found[1], err
}
