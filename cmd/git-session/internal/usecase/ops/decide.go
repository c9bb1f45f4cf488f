package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// DecideRequest records a decision. Without evidence it is kept as a proposal.
type DecideRequest struct {
	Text     workspace.Text         `arg:"" json:"text" help:"What was decided."`
	Evidence workspace.List[string] `json:"evidence,omitempty" sep:"none" placeholder:"E" help:"What it rests on: verify (a current pass), FILE, FILE:LINE[-LINE] or a commit."`
	By       workspace.Text         `json:"by,omitempty" placeholder:"NAME" help:"The person who ruled."`
	Replaces string                 `json:"replaces,omitempty" placeholder:"ID" help:"The decision that it replaces."`
	File     workspace.Files        `json:"file,omitempty" sep:"none" placeholder:"PATH" help:"A file that it is about, besides those that it names."`
}

func (r *DecideRequest) readsCode() bool { return len(r.Evidence) > 0 }

// ask finds out, on a terminal, whether a decision with nothing behind it is the user's ruling.
func (r *DecideRequest) ask(ctx context.Context, w *workspace.Workspace) error {
	if len(r.Evidence) > 0 || r.By != "" || w.Env.Terminal == nil {
		return nil
	}
	isOwn, err := w.Env.Terminal.Confirm(ctx, "It has no evidence. Is it your own ruling? If not, it is kept as a proposal.")
	if isOwn {
		r.By = workspace.Text(w.Identity().Name)
	}
	return err
}

func (r *DecideRequest) apply(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx) (err error) {
	decision := bound(w, record.KindDecide, r.Text, r.File)
	if decision.Evidence, err = evidence(ctx, w, tx, r.Evidence, r.By); err != nil {
		return err
	}
	if r.Replaces != "" {
		replaced, err := findReplaced(ctx, w, tx, r.Replaces, len(decision.Evidence) > 0)
		if err != nil {
			return err
		}
		decision.Target = replaced.ID
		decision.Near = inherited(w, replaced)
	}
	return addDecision(tx, tied(ctx, w, tx, decision))
}

// findReplaced returns a decision. One of another task is dropped there, if the new
// one stands, since that task will never see it.
func findReplaced(ctx context.Context, w *workspace.Workspace, tx *workspace.Tx, wanted string, stands bool) (*record.Record, error) {
	current := tx.State.Name
	replaced, err := tx.State.FindDecision(wanted)
	turned, findErr := turnToHolder(ctx, w, tx, wanted, err)
	if turned {
		replaced, err = tx.State.FindDecision(wanted)
	}
	if err := cmp.Or(findErr, err); err != nil {
		return nil, err
	}
	if turned && stands {
		err = tx.Add(dropOf(replaced))
	}
	return replaced, cmp.Or(err, tx.Use(current))
}

func (*DecideRequest) isLesson() bool { return true }

func addDecision(tx *workspace.Tx, decision record.Record) error {
	if same := tx.State.Find(record.KindDecide, decision.Text); same != nil && tx.State.IsStanding(same.ID) {
		nothingNew := len(decision.Evidence) == 0 || slices.Equal(same.Evidence, decision.Evidence) || decision.Source != nil
		addsFile := slices.ContainsFunc(decision.Files, func(f record.File) bool { return !slices.Contains(same.Named(), f.Path) })
		if nothingNew && !addsFile && (decision.Target == "" || decision.Target == same.Target) {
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
