package ops

import (
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// DecideRequest records a decision. Without evidence it is kept as a proposal.
type DecideRequest struct {
	Text     workspace.Text         `arg:"" json:"text" help:"What was decided."`
	Evidence workspace.List[string] `json:"evidence,omitempty" sep:"none" placeholder:"E" help:"What it rests on: verify (a current pass), a file or a commit."`
	By       workspace.Text         `json:"by,omitempty" placeholder:"NAME" help:"The person who ruled."`
	Replaces string                 `json:"replaces,omitempty" placeholder:"ID" help:"The decision that it replaces."`
}

func (r *DecideRequest) readsCode() bool { return len(r.Evidence) > 0 }

func (r *DecideRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) (err error) {
	decision := record.Record{Kind: record.KindDecide, Text: string(r.Text)}
	if decision.Evidence, err = evidence(ctx, w, tx, r.Evidence, r.By); err != nil {
		return err
	}
	if r.Replaces != "" {
		replaced, err := tx.State.FindDecision(r.Replaces)
		if err != nil {
			return err
		}
		decision.Target = replaced.ID
	}
	return addDecision(tx, decision)
}

func addDecision(tx *workspace.Tx, decision record.Record) error {
	if same := tx.State.Find(record.KindDecide, decision.Text); same != nil && tx.State.IsStanding(same.ID) {
		nothingNew := len(decision.Evidence) == 0 || slices.Equal(same.Evidence, decision.Evidence) || decision.Source != nil
		if nothingNew && (decision.Target == "" || decision.Target == same.Target) {
			tx.Skip(same)
			return nil
		}
		decision.Supersedes = []string{same.ID}
		if decision.Target == "" {
			decision.Target = same.Target
		}
		if len(decision.Evidence) == 0 {
			decision.Evidence = same.Evidence
		}
	}
	// A proposal replaces nothing until it has evidence.
	if len(decision.Evidence) == 0 {
		tx.Notice(fmt.Sprintf("git session decide %s --evidence verify|FILE|COMMIT, or --by NAME", text.Quote(text.Shorten(decision.Text, 200))),
			"kept as a proposal under Open questions, since it has no evidence")
	} else if decision.Target != "" {
		decision.Supersedes = append(decision.Supersedes, decision.Target)
	}
	noticeRestatement(tx, decision)
	return tx.Add(decision)
}

func evidence(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, named workspace.List[string], by workspace.Text) ([]record.Evidence, error) {
	var evidence []record.Evidence
	for _, name := range named {
		found, err := findEvidence(ctx, w, tx, name)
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

func findEvidence(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, name string) (record.Evidence, error) {
	if name == record.ByVerify {
		if gate := tx.State.Verify(w.Checks(ctx, tx.State), tx.Code).Gate(); gate.Proof != task.Proven {
			return record.Evidence{}, fault.Refused("no-pass", "verify is no evidence while its state is %s; nothing was recorded", gate.State).
				Hint("git session verify, or leave out --evidence to keep it as a proposal")
		}
		return record.Evidence{Kind: record.ByVerify, Ref: tx.Code.Fingerprint(nil, nil)}, nil
	}
	if path, err := w.Paths.FromTop(name); err == nil && tx.Code.Blob(path) != "" {
		return record.Evidence{Kind: record.ByFile, Ref: path, Blob: tx.Code.Blob(path)}, nil
	}
	if commit, err := w.Repo.Resolve(ctx, name+"^{commit}"); git.IsObjectID(commit) || err != nil {
		return record.Evidence{Kind: record.ByCommit, Ref: commit}, err
	}
	return record.Evidence{}, fault.Usage("bad-evidence", "%q is neither a file that git sees nor a commit", text.Shorten(name, 80)).
		Hint("use --evidence verify, --evidence FILE or --evidence COMMIT, or --by NAME for a person's ruling")
}
