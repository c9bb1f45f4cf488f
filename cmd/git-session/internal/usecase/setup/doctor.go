package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/gitinfo"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/rewrite"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// DoctorRequest checks the set-up and the stored records.
type DoctorRequest struct {
	Fix bool `help:"Rebuild the index and the views, and recover records from the notes history."`
}

// Doctor reports on the set-up and on every record.
func Doctor(ctx context.Context, w *workspace.Workspace, request DoctorRequest) (*report.Report, error) {
	result := report.New()
	health, err := w.Journal.Examine(ctx)
	if err == nil && request.Fix {
		recovered := health.OnlyInHistory
		err = w.Journal.Repair(ctx)
		if err == nil {
			err = rewrite.Follow(ctx, w)
		}
		if err == nil {
			result.Add(report.OK("fix", "index and views rebuilt; %s recovered from the notes history", text.Count(recovered, "record")))
			health, err = w.Journal.Examine(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	version, versionErr := w.Repo.Command("version").Text(ctx)
	code, err := w.ScanUnread(ctx)
	if err := cmp.Or(versionErr, err); err != nil {
		return nil, err
	}
	result.Add(report.OK("git", "%s, with %s objects", version, w.Repo.ObjectFormat))
	result.Add(setUpLines(w)...).Add(verify.PipeWarnings(w, w.Settings().Checks)...)
	for _, warning := range load.PathProblems(w, code.Files) {
		result.Add(report.Skip("check", "%s", warning.Text).Hint(warning.Fix.String()))
	}
	return result.Add(healthLines(health)...).Add(vaultLines(w)...), nil
}

func setUpLines(w *workspace.Workspace) []report.Line {
	var lines []report.Line
	either := func(good bool, ok, otherwise report.Line) {
		if !good {
			ok = otherwise
		}
		lines = append(lines, ok)
	}
	either(!w.Identity().IsBorrowed, report.OK("identity", "records are by %s", w.Identity()),
		report.Skip("identity", "git has no identity here; records are by %s", w.Identity()).
			Hint("git config --global user.name NAME, and user.email"))

	settings := w.Settings()
	for _, problem := range settings.Problems {
		lines = append(lines, report.Warn("settings", "%s", problem.Message).Hint(problem.Fix))
	}
	either(len(settings.Checks) > 0, report.OK("check", "%s configured", text.Count(len(settings.Checks), "check")),
		report.Skip("check", "no check is configured").Hint(`git session init --check "COMMAND"`))
	for _, approval := range w.PendingApprovals(settings.Checks) {
		lines = append(lines, report.Warn("trust", "%s, from %s, is not approved", approval.What, approval.Origin).Hint("git session trust"))
	}

	initialised := w.Repo.Settings.Get(driverKey) != "" && slices.Contains(w.Repo.Settings.All(strings.ToLower(rewriteKey)), journal.Ref)
	for _, attribute := range attributes(w) {
		isSet, _ := gitinfo.Attributes(w.Repo).Has(attribute) // init reports a file that cannot be read
		initialised = initialised && isSet
	}
	either(initialised, report.OK("init", "the merge driver and %s are set", rewriteKey),
		report.Skip("init", "the merge driver or %s is not set", rewriteKey).Hint("git session init"))

	lines = append(lines, footprintLines(w)...)
	remotes := w.Remotes()
	if w.Policy().IsPrivate() && remotes.Notes == "" {
		return lines
	} else if remotes.Notes == "" {
		return append(lines, report.Skip("remote", "no remote; the notes stay in this clone"))
	}
	either(remotes.IsNamed(remotes.Notes), report.OK("remote", "notes go to %s", remotes.Notes),
		report.Warn("remote", "session.remote is %q, which is no remote of this clone", remotes.Notes).
			Hint("git config --unset session.remote"))
	return lines
}

func healthLines(health journal.Health) []report.Line {
	const fix = "git session doctor --fix"
	lines := []report.Line{report.OK("records", "%s with a good hash", text.Count(health.Records, "record"))}
	var newer int
	for _, r := range health.Unreadable {
		if r.Kind == journal.Newer {
			newer++
		} else if len(lines) <= 20 {
			lines = append(lines, report.Warn("records", "%s is passed over: %s", record.Short(r.ID), r.Text).
				Hint("look at it with git show "+r.ID+"; remove it with git session redact "+record.Short(r.ID)))
		}
	}
	if newer > 0 {
		lines = append(lines, report.Skip("records", "%s of a newer git-session, kept but not understood", text.Count(newer, "record")).
			Hint("upgrade git-session"))
	}
	if health.EmptyObjects > 0 {
		lines = append(lines, report.Warn("objects", "%s, which git gc stops at", text.Count(health.EmptyObjects, "empty object file")).Hint(fix))
	}
	if health.DamagedLines > 0 {
		lines = append(lines, report.Warn("own-file", "%s in this clone's own file", text.Count(health.DamagedLines, "damaged line")).Hint(fix))
	}
	if !health.IndexAgrees {
		lines = append(lines, report.Warn("index", "the index does not agree with the notes").Hint(fix))
	}
	if health.OnlyInHistory > 0 {
		lines = append(lines, report.Warn("history", "%s left the notes with no tombstone, and can be recovered", text.Count(health.OnlyInHistory, "record")).
			Hint(fix))
	}
	return lines
}
