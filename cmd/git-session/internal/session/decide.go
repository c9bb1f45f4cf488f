package session

import (
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

// DecideRequest records a decision. Without evidence it is kept as a proposal.
type DecideRequest struct {
	Text     Text         `arg:"" json:"text" help:"What was decided."`
	Evidence List[string] `json:"evidence,omitempty" sep:"none" placeholder:"E" help:"What it rests on: verify (a current pass), a file or a commit."`
	By       Text         `json:"by,omitempty" placeholder:"NAME" help:"The person who ruled."`
	Replaces string       `json:"replaces,omitempty" placeholder:"ID" help:"The decision that it replaces."`
}

func (r *DecideRequest) readsCode() bool { return len(r.Evidence) > 0 }

func (r *DecideRequest) apply(ctx context.Context, d *draft) (err error) {
	decision := record.Record{Kind: record.KindDecide, Text: string(r.Text)}
	if decision.Evidence, err = d.evidence(ctx, r.Evidence, r.By); err != nil {
		return err
	}
	if r.Replaces != "" {
		if decision.Target, err = findDecision(d.state, r.Replaces); err != nil {
			return err
		}
	}
	return d.addDecision(decision)
}

func (d *draft) addDecision(decision record.Record) error {
	if same := d.state.Find(record.KindDecide, decision.Text); same != nil && d.state.IsStanding(same.ID) {
		nothingNew := len(decision.Evidence) == 0 || slices.Equal(same.Evidence, decision.Evidence) || decision.Source != nil
		if nothingNew && (decision.Target == "" || decision.Target == same.Target) {
			return d.skip(same)
		}
		if decision.Supersedes = []string{same.ID}; decision.Target == "" {
			decision.Target = same.Target
		}
		if len(decision.Evidence) == 0 {
			decision.Evidence = same.Evidence
		}
	}
	// A proposal replaces nothing until it has evidence.
	if len(decision.Evidence) == 0 {
		d.notice(fmt.Sprintf("git session decide %s --evidence verify|FILE|COMMIT, or --by NAME", text.Quote(text.Shorten(decision.Text, 200))),
			"kept as a proposal under Open questions, since it has no evidence")
	} else if decision.Target != "" {
		decision.Supersedes = append(decision.Supersedes, decision.Target)
	}
	d.noticeRestatement(decision)
	return d.add(decision)
}

func findDecision(state *task.State, wanted string) (id string, err error) {
	var candidates []candidate[string]
	for _, decision := range state.Decisions {
		candidates = append(candidates, candidate[string]{[]string{decision.ID}, decision.Text, decision.ID})
	}
	for _, q := range state.Questions {
		if q.Kind == record.KindDecide {
			candidates = append(candidates, candidate[string]{[]string{q.ID}, q.Text, q.ID})
		}
	}
	return resolve(wanted, candidates, "decision", "git session status lists them under Decided")
}

func (d *draft) evidence(ctx context.Context, named List[string], by Text) ([]record.Evidence, error) {
	var evidence []record.Evidence
	for _, name := range named {
		found, err := d.findEvidence(ctx, name)
		if err != nil {
			return nil, err
		}
		evidence = append(evidence, found)
	}
	if by != "" {
		evidence = append(evidence, record.Evidence{Kind: record.ByPerson, Ref: text.OneLine(string(by))})
	}
	return evidence, nil
}

func (d *draft) findEvidence(ctx context.Context, name string) (record.Evidence, error) {
	if name == record.ByVerify {
		if state := d.state.Verify(d.checks(ctx, d.state), d.code).State(); state != task.Pass {
			return record.Evidence{}, fault.Refused("no-pass", "verify is no evidence while its state is %s; nothing was recorded", state).
				Hint("git session verify, or leave out --evidence to keep it as a proposal")
		}
		return record.Evidence{Kind: record.ByVerify, Ref: d.code.Fingerprint(nil, nil)}, nil
	}
	if path, err := d.fromTop(name); err == nil && d.code.Blob(path) != "" {
		return record.Evidence{Kind: record.ByFile, Ref: path, Blob: d.code.Blob(path)}, nil
	}
	if commit, _ := d.repo.Resolve(ctx, name+"^{commit}"); git.IsObjectID(commit) {
		return record.Evidence{Kind: record.ByCommit, Ref: commit}, nil
	}
	return record.Evidence{}, fault.Usage("bad-evidence", "%q is neither a file that git sees nor a commit", text.Shorten(name, 80)).
		Hint("use --evidence verify, --evidence FILE or --evidence COMMIT, or --by NAME for a person's ruling")
}
