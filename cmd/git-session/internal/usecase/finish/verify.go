package finish

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// VerifyRequest runs checks and records their results.
type VerifyRequest struct {
	Name  workspace.List[string] `arg:"" optional:"" json:"name,omitempty" help:"The checks to run. The default is all."`
	Force bool                   `json:"force,omitempty" help:"Run a check even if it has passed on this code in this session."`
	// Command is an ad hoc check. Only the command line can give one.
	Command []string `kong:"-" json:"-"`
}

// Verified is the result of verify.
type Verified struct {
	*report.Report
	Verify packet.Verify `json:"verify"`
}

// Verify runs the checks that have no current pass from this session.
func Verify(ctx context.Context, w *workspace.Workspace, request VerifyRequest) (*Verified, error) {
	w.StartStatus(ctx)
	if err := w.Settings().Err(); err != nil {
		return nil, err
	}
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	var checks []task.Check
	options := verify.Options{Force: request.Force}
	switch {
	case len(request.Command) > 0 && len(request.Name) > 0:
		err = fault.Usage("usage", "verify takes names of checks or a command, not both").Hint("git session verify -- %s", text.CommandLine(request.Command))
	case len(request.Command) > 0:
		checks, options = adHoc(request.Command, w.Paths.UserFolder())
	default:
		checks, err = named(request.Name, c.Verdicts().Runnable(w.Journal.IsLocal))
	}
	if err != nil {
		return nil, err
	}
	result, err := verify.Run(ctx, w, c, checks, options)
	if err != nil {
		return nil, err
	}
	if len(request.Command) > 0 && len(c.Checks) > 0 {
		w.Env.Hint("a one-off command does not replace the configured checks: git session verify")
	}
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err != nil {
		return nil, err
	}
	return &Verified{result.Add(verify.MissingWork(view)...), packet.VerifyOf(view)}, nil
}

// adHoc returns the check for a typed command. Its text says which directory it ran in.
func adHoc(words []string, folder string) ([]task.Check, verify.Options) {
	argv, isShell := runner.Typed(words)
	command := text.CommandLine(words)
	if isShell {
		command = words[0]
	}
	if folder != "" {
		command = "cd " + text.Quote(folder) + " && " + command
	}
	return []task.Check{{Name: task.AdHoc, Command: command}}, verify.Options{Force: true, Argv: argv}
}

// named returns the checks with these names, or all of them for none.
func named(wanted []string, all []task.Check) ([]task.Check, error) {
	if len(wanted) == 0 && len(all) == 0 {
		return nil, fault.Usage("no-check", "no check is configured").Hint(`git session init --check "COMMAND", or once only: git session verify -- COMMAND`)
	}
	var names []string
	for _, check := range all {
		names = append(names, check.Name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			hint := "to run a command: git session verify -- " + text.CommandLine(wanted)
			if len(names) > 0 {
				hint = "the checks are " + strings.Join(names, ", ") + "; " + hint
			}
			return nil, fault.Usage(fault.NotFound, "no check is named %q", name).Hint("%s", hint)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c task.Check) bool { return len(wanted) > 0 && !slices.Contains(wanted, c.Name) }), nil
}
