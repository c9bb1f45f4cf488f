package task

import (
	"slices"

	"git-session/cmd/git-session/internal/record"
)

// A Decision is a decide or an answer that has evidence.
type Decision struct {
	*record.Record
	Question *record.Record // what an answer answers
}

// A Question is an ask, or a decide with no evidence: a proposal.
type Question struct {
	*record.Record
	// Answer has no evidence yet, or waits for the brief to be revised.
	Answer *record.Record

	briefRevised bool
}

// IsScope reports whether settling the question needs a revised brief.
func (q *Question) IsScope() bool { return q.Question != nil && q.Question.Scope }

// IsBlocking reports whether the task waits for someone to rule.
func (q *Question) IsBlocking() bool { return q.Question != nil && q.Question.Blocking && !q.IsRuled() }

// IsRuled reports whether the question has an answer with evidence.
func (q *Question) IsRuled() bool { return q.Answer != nil && len(q.Answer.Evidence) > 0 }

func (q *Question) isSettled() bool { return q.IsRuled() && (q.briefRevised || !q.IsScope()) }

func (s *State) applyDecision(r *record.Record) {
	if len(r.Supersedes) > 0 {
		s.Decisions = slices.DeleteFunc(s.Decisions, func(d Decision) bool { return slices.Contains(r.Supersedes, d.ID) })
		s.Questions = slices.DeleteFunc(s.Questions, func(q *Question) bool { return slices.Contains(r.Supersedes, q.ID) })
	}
	switch {
	case r.Kind == record.KindAnswer:
		s.applyAnswer(r)
	case r.Kind == record.KindDecide && len(r.Evidence) > 0:
		s.Decisions = append(s.Decisions, Decision{Record: r})
		s.appendText(r)
	default:
		s.Questions = append(s.Questions, &Question{Record: r})
		s.appendText(r)
	}
}

func (s *State) applyAnswer(r *record.Record) {
	if i := slices.IndexFunc(s.Questions, func(q *Question) bool { return q.ID == r.Target }); i >= 0 {
		if q := s.Questions[i]; len(r.Evidence) > 0 || !q.IsRuled() {
			q.Answer = r
		}
		s.moveSettledQuestions()
		return
	}
	// The question is settled already, by a concurrent answer or by one that r
	// supersedes.
	if len(r.Evidence) > 0 && !s.dropped[r.Target] {
		decision := Decision{Record: r}
		if i := slices.IndexFunc(s.Records, func(q *record.Record) bool { return q.ID == r.Target }); i >= 0 {
			decision.Question = s.Records[i]
		}
		s.Decisions = append(s.Decisions, decision)
	}
}

func (s *State) settleScopeQuestions() {
	for _, q := range s.Questions {
		q.briefRevised = true
	}
	s.moveSettledQuestions()
}

func (s *State) moveSettledQuestions() {
	for _, q := range s.Questions {
		if q.isSettled() {
			s.Decisions = append(s.Decisions, Decision{Record: q.Answer, Question: q.Record})
		}
	}
	s.Questions = slices.DeleteFunc(s.Questions, (*Question).isSettled)
}

// IsStanding reports whether a decision or a question is still in the state.
func (s *State) IsStanding(id string) bool {
	return slices.ContainsFunc(s.Decisions, func(d Decision) bool { return d.ID == id || d.Question != nil && d.Question.ID == id }) ||
		slices.ContainsFunc(s.Questions, func(q *Question) bool { return q.ID == id })
}

// Statement returns the decision in one text, with the question that it answers.
func (d Decision) Statement() string {
	if d.Question != nil {
		return d.Question.Text + " → " + d.Text
	}
	return d.Text
}

// IsRuling reports whether a person, and not only the code, stands behind the decision.
func (d Decision) IsRuling() bool {
	return slices.ContainsFunc(d.Evidence, func(e record.Evidence) bool { return e.Kind == record.ByPerson })
}
