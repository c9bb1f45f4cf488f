package finish

import (
	"context"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// checkStrictly is the gate for CI. It judges HEAD, and neither the work tree nor the remote.
func checkStrictly(ctx context.Context, w *workspace.Workspace) (*report.Report, error) {
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	head := w.Position.Head
	view, err := load.At(ctx, w, state, head, w.Position.Branch)
	if err != nil {
		return nil, err
	}
	gate := view.Gate
	proof := report.OK("verify", "%s: %s", record.Short(head), packet.CommitVerdict(gate, ""))
	if gate.Proof != task.Proven {
		proof = report.Warn("verify", "%s: %s", record.Short(head), packet.CommitVerdict(gate, "")).Hint("on this commit: git session verify, then git session end")
	}
	result := report.New(proof, coverLine(state, state.Covering(head, view.Code.Fingerprint(nil, nil))))
	for _, item := range view.Items {
		if item.FailsStrictly() {
			result.Add(itemLine(item))
		}
	}
	return result.Add(questionLines(view.Obstacles().Questions)...), nil
}

func coverLine(state *task.State, covering *record.Record) report.Line {
	const step = "handoff"
	switch {
	case len(state.Records) == 0:
		return report.Warn(step, "nothing is recorded for %s", state.Name).Hint("git fetch origin " + journal.Ref + ":" + journal.Ref + ", or name the task with --task")
	case covering == nil:
		return report.Warn(step, "no handoff or close of %s covers this content", state.Name).Hint(endHint)
	case covering.Kind == record.KindClose:
		return report.OK(step, "%s was closed on this content", state.Name)
	}
	return report.OK(step, "%s was handed off on this content", state.Name)
}
