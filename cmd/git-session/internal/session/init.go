package session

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
	"git-session/cmd/git-session/internal/text"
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

// Init sets the check, has git copy notes to rewritten commits, and installs the
// merge driver for the handoff file.
func (s *Session) Init(ctx context.Context, request InitRequest) (*Report, error) {
	report := NewReport()
	if request.Remove {
		if request.Check != "" {
			return nil, fault.Usage("usage", "--check and --remove do not go together").Hint("git config --unset session.verify")
		}
		return report.Add(okLine("git", "removed the merge driver and %s; records and checks stay", rewriteKey)), s.uninit(ctx)
	}
	if err := s.Settings(ctx).Err(); err != nil {
		return nil, err
	}
	check, err := s.initCheck(ctx, strings.TrimSpace(request.Check))
	if err != nil {
		return nil, err
	}
	s.rememberIdentity()
	if !slices.Contains(s.repo.Settings.All(strings.ToLower(rewriteKey)), journal.Ref) {
		err = s.configure(ctx, "--add", rewriteKey, journal.Ref)
	}
	if err = errors.Join(err, s.configure(ctx, driverKey, driverCommand), s.setAttributes(s.attributes(ctx))); err != nil {
		return nil, err
	}
	return report.Add(check,
		okLine("rewrite", "notes follow amend and rebase (%s)", rewriteKey),
		okLine("merge", "%s merges without conflicts (merge driver)", s.Settings(ctx).HandoffFile)), nil
}

func (s *Session) initCheck(ctx context.Context, command string) (Line, error) {
	const step = "check"
	if command != "" {
		return okLine(step, "check: %s", s.secrets().Mask(command)), s.configure(ctx, "session.verify", command)
	}
	if checks := s.Settings(ctx).Checks; len(checks) > 0 {
		var commands []string
		for _, check := range checks {
			commands = append(commands, s.secrets().Mask(check.Command))
		}
		if len(s.unapproved(approvalsForChecks(checks))) > 0 {
			return line(Skip, step, "git session trust", "check: %s, from %s, not approved yet", text.List(commands), config.TeamFile), nil
		}
		return okLine(step, "check: %s", text.List(commands)), nil
	}
	command, reason := config.ProposeCheck(s.files)
	if command != "" && s.env.Terminal != nil {
		if agreed, err := s.env.Terminal.Confirm(ctx, "Found "+reason+". Use \""+command+"\" as the check?"); err != nil {
			return Line{}, err
		} else if !agreed {
			command = ""
		}
	}
	if command == "" {
		return line(Skip, step, `git session init --check "COMMAND"`, "no check is set"), nil
	}
	return okLine(step, "check: %s (proposed from %s; change it with --check)", command, reason), s.configure(ctx, "session.verify", command)
}

func (s *Session) configure(ctx context.Context, args ...string) error {
	return s.repo.Command(append([]string{"config", "--local"}, args...)...).Run(ctx)
}

func (s *Session) uninit(ctx context.Context) error {
	for _, args := range [][]string{{"--unset-all", rewriteKey, "^" + regexp.QuoteMeta(journal.Ref) + "$"}, {"--unset-all", driverKey}} {
		if err := s.configure(ctx, args...); err != nil && !git.Exited(err, 5) { // 5: it was not set
			return err
		}
	}
	return s.setAttributes(nil)
}

func (s *Session) attributes(ctx context.Context) []string {
	pattern := strings.NewReplacer(config.TaskPlaceholder, "*", " ", "[[:space:]]", "\n", "?", "*", `\*`, "?", `\?`, "[", `\[`).Replace
	settings := s.Settings(ctx)
	lines := []string{"/" + pattern(settings.HandoffFile) + " merge=session"}
	if settings.HistoryFile != "" {
		lines = append(lines, "/"+pattern(settings.HistoryFile)+" merge=union")
	}
	return lines
}

func (s *Session) attributesPath() string {
	return filepath.Join(s.repo.CommonDir, "info", "attributes")
}

// setAttributes replaces our lines in the clone's own attributes file, each of
// which follows our comment.
func (s *Session) setAttributes(ours []string) error {
	old, err := os.ReadFile(s.attributesPath())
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
		return os.Remove(s.attributesPath())
	}
	if err := os.MkdirAll(filepath.Dir(s.attributesPath()), 0o777); err != nil {
		return err
	}
	return os.WriteFile(s.attributesPath(), []byte(content), 0o666)
}
