package setup

import (
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// vaultLines say how much the snapshots take, and name those with a damaged copy.
func vaultLines(w *workspace.Workspace) []report.Line {
	const step = "snapshots"
	snapshots, err := w.Tree.Vault.List()
	lines := []report.Line{report.OK(step, "%s of uncommitted work, in %.1f MB", text.Count(len(snapshots), "snapshot"), float64(w.Tree.Vault.Size())/1e6)}
	if err != nil {
		lines = append(lines, report.Warn(step, "cannot be read: %s", text.OneLine(err.Error())).Hint("fix or delete that file"))
	}
	for _, m := range snapshots {
		var damaged []string
		for _, e := range m.Entries {
			if !w.Tree.Vault.HasAll(e.Contents()) {
				damaged = append(damaged, e.Path)
			}
		}
		if len(damaged) > 0 {
			lines = append(lines, report.Warn(step, "snapshot %s has a damaged copy of %s", m.ID, text.List(damaged)).
				Hint("if you still have that work: git session pause; else git session restore --drop "+m.ID))
		}
	}
	return list.First(lines, 20)
}
