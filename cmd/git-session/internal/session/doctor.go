package session

import (
	"context"
	"os"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// DoctorRequest checks the set-up and the stored records.
type DoctorRequest struct {
	Fix bool `help:"Rebuild the index and the views, and recover records from the notes history."`
}

// Doctor reports on the set-up and on every record.
func (s *Session) Doctor(ctx context.Context, request DoctorRequest) (*Report, error) {
	report := NewReport()
	health, err := s.journal.Examine(ctx)
	if err == nil && request.Fix {
		recovered := health.OnlyInHistory
		if err = s.journal.Repair(ctx); err == nil {
			err = s.followRewrites(ctx)
		}
		if err == nil {
			report.Add(okLine("fix", "index and views rebuilt; %s recovered from the notes history", text.Count(recovered, "record")))
			health, err = s.journal.Examine(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return report.Add(s.setUpLines(ctx)...).Add(healthLines(health)...), nil
}

func (s *Session) setUpLines(ctx context.Context) []Line {
	version, _ := s.repo.Command("version").Text(ctx)
	lines := []Line{okLine("git", "%s, with %s objects", version, s.repo.ObjectFormat)}
	either := func(good bool, ok, otherwise Line) {
		if !good {
			ok = otherwise
		}
		lines = append(lines, ok)
	}
	either(s.configuredIdentity().isWhole(), okLine("identity", "records are by %s", s.identity()),
		line(Skip, "identity", "git config --global user.name NAME, and user.email", "git has no identity here; records are by %s", s.identity()))

	settings := s.Settings(ctx)
	for _, problem := range settings.Problems {
		lines = append(lines, warnLine("settings", problem.Fix, "%s", problem.Message))
	}
	either(len(settings.Checks) > 0, okLine("check", "%s configured", text.Count(len(settings.Checks), "check")),
		line(Skip, "check", `git session init --check "COMMAND"`, "no check is configured"))
	for _, approval := range s.pendingApprovals(ctx, settings.Checks) {
		lines = append(lines, warnLine("trust", "git session trust", "%s, from %s, is not approved", approval.What, approval.Origin))
	}

	attributes, _ := os.ReadFile(s.attributesPath())
	initialised := s.repo.Settings.Get(driverKey) != "" && strings.Contains(string(attributes), s.attributes(ctx)[0]) &&
		slices.Contains(s.repo.Settings.All(strings.ToLower(rewriteKey)), journal.Ref)
	either(initialised, okLine("init", "the merge driver and %s are set", rewriteKey),
		line(Skip, "init", "git session init", "the merge driver or %s is not set", rewriteKey))

	remotes := s.remotes()
	if remotes.Notes == "" {
		return append(lines, skipLine("remote", "no remote; the notes stay in this clone"))
	}
	either(slices.Contains(remotes.All, remotes.Notes), okLine("remote", "notes go to %s", remotes.Notes),
		warnLine("remote", "git config --unset session.remote", "session.remote is %q, which is no remote of this clone", remotes.Notes))
	return lines
}

func healthLines(health journal.Health) []Line {
	const fix = "git session doctor --fix"
	lines := []Line{okLine("records", "%s with a good hash", text.Count(health.Records, "record"))}
	var newer int
	for _, r := range health.Unreadable {
		if r.Kind == journal.Newer {
			newer++
		} else if len(lines) <= 20 {
			lines = append(lines, warnLine("records", "look at it with git show "+r.ID+"; remove it with git session redact "+record.Short(r.ID), "%s is passed over: %s", record.Short(r.ID), r.Text))
		}
	}
	if newer > 0 {
		lines = append(lines, line(Skip, "records", "upgrade git-session", "%s of a newer git-session, kept but not understood", text.Count(newer, "record")))
	}
	if health.DamagedLines > 0 {
		lines = append(lines, warnLine("own-file", fix, "%s in this clone's own file", text.Count(health.DamagedLines, "damaged line")))
	}
	if !health.IndexAgrees {
		lines = append(lines, warnLine("index", fix, "the index does not agree with the notes"))
	}
	if health.OnlyInHistory > 0 {
		lines = append(lines, warnLine("history", fix, "%s left the notes with no tombstone, and can be recovered", text.Count(health.OnlyInHistory, "record")))
	}
	return lines
}
