// Package setup holds the commands that look after a clone: init, trust, doctor and
// the merge driver.
package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

const (
	rewriteKey = "notes.rewriteRef"
	driverKey  = "merge.session.driver"
	// Without the binary, git's own merge of the text is the next best thing.
	driverCommand = "git session merge-driver %O %A %B %P || git merge-file %A %O %B"
	// attributesComment precedes our lines in info/attributes.
	attributesComment = "# Added by git session init"
)

// InitRequest sets up a clone. Nothing needs it, and it commits nothing.
type InitRequest struct {
	Check  string `placeholder:"CMD" help:"The command that proves the code works. The default is proposed from the project's files."`
	Remove bool   `help:"Undo what init did, for the named agents or else for everything. Records stay."`
}

// Admit refuses a request that cannot be carried out, before anything is changed.
func (r InitRequest) Admit(ctx context.Context, w *workspace.Workspace) error {
	switch {
	case r.Remove && r.Check != "":
		return fault.Usage("usage", "--check and --remove do not go together").Hint("git config --unset session.verify")
	case r.Remove:
		return nil
	}
	return w.Settings(ctx).Err()
}

// Init sets the check, has git copy notes to rewritten commits, and installs the
// merge driver for the handoff file.
func Init(ctx context.Context, w *workspace.Workspace, request InitRequest) (*report.Report, error) {
	if err := request.Admit(ctx, w); err != nil {
		return nil, err
	}
	result := report.New()
	if request.Remove {
		return result.Add(report.OK("git", "removed the merge driver and %s; records and checks stay", rewriteKey)), uninit(ctx, w)
	}
	check, err := initCheck(ctx, w, strings.TrimSpace(request.Check))
	if err != nil {
		return nil, err
	}
	w.RememberIdentity()
	if !slices.Contains(w.Repo.Settings.All(strings.ToLower(rewriteKey)), journal.Ref) {
		err = configure(ctx, w, "--add", rewriteKey, journal.Ref)
	}
	if err = errors.Join(err, configure(ctx, w, driverKey, driverCommand), setAttributes(w, attributes(ctx, w))); err != nil {
		return nil, err
	}
	result.Add(check).Add(verify.PipeWarnings(w, []task.Check{{Command: request.Check}})...)
	return result.Add(
		report.OK("rewrite", "notes follow amend and rebase (%s)", rewriteKey),
		report.OK("merge", "%s merges without conflicts (merge driver)", w.Settings(ctx).HandoffFile)), nil
}

func initCheck(ctx context.Context, w *workspace.Workspace, command string) (report.Line, error) {
	const step = "check"
	if command != "" {
		return report.OK(step, "check: %s", w.Secrets().Mask(command)), configure(ctx, w, "session.verify", command)
	}
	if checks := w.Settings(ctx).Checks; len(checks) > 0 {
		var commands []string
		for _, check := range checks {
			commands = append(commands, w.Secrets().Mask(check.Command))
		}
		if len(w.Trust.Pending(config.ApprovalsForChecks(checks))) > 0 {
			return report.Skip(step, "check: %s, from %s, not approved yet", text.List(commands), config.TeamFile).Hint("git session trust"), nil
		}
		return report.OK(step, "check: %s", text.List(commands)), nil
	}
	command, reason := config.ProposeCheck(w.Files)
	if command != "" && w.Env.Terminal != nil {
		if agreed, err := w.Env.Terminal.Confirm(ctx, "Found "+reason+". Use \""+command+"\" as the check?"); err != nil {
			return report.Line{}, err
		} else if !agreed {
			command = ""
		}
	}
	if command == "" {
		return report.Skip(step, "no check is set").Hint(`git session init --check "COMMAND"`), nil
	}
	return report.OK(step, "check: %s (proposed from %s; change it with --check)", command, reason), configure(ctx, w, "session.verify", command)
}

func configure(ctx context.Context, w *workspace.Workspace, args ...string) error {
	return w.Repo.Command(append([]string{"config", "--local"}, args...)...).Run(ctx)
}

func uninit(ctx context.Context, w *workspace.Workspace) error {
	for _, args := range [][]string{{"--unset-all", rewriteKey, "^" + regexp.QuoteMeta(journal.Ref) + "$"}, {"--unset-all", driverKey}} {
		if err := configure(ctx, w, args...); err != nil && !git.Exited(err, 5) { // 5: it was not set
			return err
		}
	}
	return setAttributes(w, nil)
}

func attributes(ctx context.Context, w *workspace.Workspace) []string {
	pattern := strings.NewReplacer(config.TaskPlaceholder, "*", " ", "[[:space:]]", "\n", "?", "*", `\*`, "?", `\?`, "[", `\[`).Replace
	settings := w.Settings(ctx)
	lines := []string{"/" + pattern(settings.HandoffFile) + " merge=session"}
	if settings.HistoryFile != "" {
		lines = append(lines, "/"+pattern(settings.HistoryFile)+" merge=union")
	}
	return lines
}

func attributesPath(w *workspace.Workspace) string {
	return filepath.Join(w.Repo.CommonDir, "info", "attributes")
}

// setAttributes replaces our lines in the clone's own attributes file, each of
// which follows our comment.
func setAttributes(w *workspace.Workspace, ours []string) error {
	old, err := os.ReadFile(attributesPath(w))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var content string
	afterComment := false
	for line := range strings.Lines(string(old)) {
		isComment := strings.TrimSpace(line) == attributesComment
		if !isComment && !afterComment {
			content += strings.TrimSuffix(line, "\n") + "\n"
		}
		afterComment = isComment
	}
	for _, line := range ours {
		content += attributesComment + "\n" + line + "\n"
	}
	switch content {
	case string(old):
		return nil
	case "":
		return os.Remove(attributesPath(w))
	}
	if err := os.MkdirAll(filepath.Dir(attributesPath(w)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(attributesPath(w), []byte(content), 0o666)
}
