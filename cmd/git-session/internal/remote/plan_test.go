package remote

import (
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
)

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		name          string
		change        func(*Target)
		limits        Limits
		branch, notes bool
		skipped       string
	}{
		{"the usual case", func(*Target) {}, Limits{}, true, true, ""},
		{"unverified, on a branch", func(*Target) {}, Limits{Unverified: true}, true, true, ""},
		{"unverified, to the default branch", func(t *Target) { t.RemoteBranch = "main" }, Limits{Unverified: true}, false, true, "SKIP  main not pushed"},
		{"--no-push", func(*Target) {}, Limits{NoPush: true}, false, false, "--no-push"},
		{"push = none", func(t *Target) { t.Policy.NotesStay = "session.push is none" }, Limits{}, false, false, "is none"},
		{"push = notes", func(t *Target) { t.Policy.BranchStays = "session.push is notes" }, Limits{}, false, true, "is notes"},
		{"no commit", func(t *Target) { t.Head = "" }, Limits{}, false, true, "no commit"},
		{"no remote", func(t *Target) { t.Remotes = config.Remotes{} }, Limits{}, false, false, "SKIP  not pushed: no remote"},
		{"no chosen remote", func(t *Target) { t.Remotes = config.Remotes{All: []string{"a", "b"}} }, Limits{}, false, false, "WARN  not pushed"},
	} {
		target := Target{
			Remotes:         config.Remotes{All: []string{"origin"}, Push: "origin", Notes: "origin"},
			Position:        task.Position{Head: "abc", Branch: "topic"},
			RemoteBranch:    "topic",
			DefaultBranches: []string{"main"},
		}
		c.change(&target)
		plan := target.Plan(c.limits)
		skipped := report.New(plan.Skipped...).String()
		if plan.SendsBranch != c.branch || plan.SendsNotes != c.notes || !strings.Contains(skipped, c.skipped) || (skipped == "") != (c.skipped == "") {
			t.Errorf("%s: branch %t, notes %t, skipped %q", c.name, plan.SendsBranch, plan.SendsNotes, skipped)
		}
	}
}
