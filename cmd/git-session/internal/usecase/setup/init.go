// Package setup holds the commands that look after a clone: init, trust, doctor and
// the merge driver.
package setup

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/gitinfo"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

const (
	rewriteKey = "notes.rewriteRef"
	driverKey  = "merge.session.driver"
	// Without the binary, git's own merge of the text is the next best thing.
	driverCommand = "git session merge-driver %O %A %B %P || git merge-file %A %O %B"
)

// InitRequest sets up a clone. Nothing needs it, and it commits nothing.
type InitRequest struct {
	Check     string `placeholder:"CMD" help:"The command that proves the code works. The default is proposed from the project's files."`
	Here      bool   `help:"Make the check this folder's own: it runs here, and depends on nothing else."`
	Private   bool   `xor:"footprint" help:"Publish nothing, and leave no trace in the project."`
	NotesOnly bool   `xor:"footprint" help:"Push the notes, but add nothing to commits."`
	Remove    bool   `help:"Undo what init did: for the named agents, for --private or --notes-only, or else all. Records stay."`
}

// IsAboutFootprint reports whether a flag names a footprint.
func (r InitRequest) IsAboutFootprint() bool { return r.mode() != "" }

// Admit refuses a request that cannot be carried out, before anything is changed.
func (r InitRequest) Admit(w *workspace.Workspace) error {
	switch {
	case r.Remove && r.Here:
		return fault.Usage("usage", "--here and --remove do not go together").Hint("git config --remove-section session.check.NAME")
	case r.Remove && r.Check != "":
		return fault.Usage("usage", "--check and --remove do not go together").Hint("git config --unset session.verify")
	case r.Remove:
		return nil
	}
	return w.Settings().Err()
}

// Init sets the check and the footprint, has git copy notes to rewritten commits, and
// installs the merge driver for a handoff file that is committed.
func Init(ctx context.Context, w *workspace.Workspace, request InitRequest) (*report.Report, error) {
	if err := request.Admit(w); err != nil {
		return nil, err
	}
	if request.Remove {
		return uninit(ctx, w, request.mode())
	}
	check, err := initCheck(ctx, w, request)
	wanted := request.mode()
	if wanted == "" && err == nil {
		wanted, err = offerModes(ctx, w)
	}
	if err != nil {
		return nil, err
	}
	footprint, err := setMode(ctx, w, wanted)
	if err != nil {
		return nil, err
	}
	w.RememberIdentity()
	result := report.New(check).Add(verify.PipeWarnings(w, []task.Check{{Command: request.Check}})...).Add(footprint...)
	result.Add(report.OK("rewrite", "notes follow amend and rebase (%s)", rewriteKey))
	if !w.Policy().IsQuiet() {
		result.Add(report.OK("merge", "%s merges without conflicts (merge driver)", w.Settings().HandoffFile))
	}
	return result, configureGit(ctx, w)
}

func configureGit(ctx context.Context, w *workspace.Workspace) (err error) {
	if !slices.Contains(w.Repo.Settings.All(strings.ToLower(rewriteKey)), journal.Ref) {
		err = configure(ctx, w, "--add", rewriteKey, journal.Ref)
	}
	return cmp.Or(err, configure(ctx, w, driverKey, driverCommand), gitinfo.Attributes(w.Repo).Set(attributes(w)...))
}

func configure(ctx context.Context, w *workspace.Workspace, args ...string) error {
	return w.Repo.Command(append([]string{"config", "--local"}, args...)...).Run(ctx)
}

// unset removes a setting, or those of its values that match a pattern.
func unset(ctx context.Context, w *workspace.Workspace, keyAndPattern ...string) error {
	const wasNotSet = 5
	if err := configure(ctx, w, append([]string{"--unset-all"}, keyAndPattern...)...); !git.Exited(err, wasNotSet) {
		return err
	}
	return nil
}

// uninit undoes one mode, or with none, all that Init does but for the check.
func uninit(ctx context.Context, w *workspace.Workspace, unwanted config.Mode) (*report.Report, error) {
	footprint, err := unsetMode(ctx, w, unwanted)
	if err != nil {
		return nil, err
	}
	if unwanted != "" {
		return report.New(footprint...), configureGit(ctx, w)
	}
	result := report.New(report.OK("git", "removed the merge driver and %s; records and checks stay", rewriteKey)).Add(footprint...)
	return result, cmp.Or(unset(ctx, w, rewriteKey, "^"+regexp.QuoteMeta(journal.Ref)+"$"), unset(ctx, w, driverKey), gitinfo.Attributes(w.Repo).Set())
}

// attributes are none with a quiet footprint, where a merge must not write our block into the
// project's file.
func attributes(w *workspace.Workspace) []string {
	settings := w.Settings()
	if settings.Policy.IsQuiet() {
		return nil
	}
	lines := []string{strings.ReplaceAll(gitinfo.Pattern(settings.HandoffFile), config.TaskPlaceholder, "*") + " merge=session"}
	if settings.HistoryFile != "" {
		lines = append(lines, gitinfo.Pattern(settings.HistoryFile)+" merge=union")
	}
	return lines
}
