package setup

import (
	"cmp"
	"context"
	"path"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const checkStep = "check"

// initCheck sets the check that was given, else shows those that are set, else proposes one.
func initCheck(ctx context.Context, w *workspace.Workspace, request InitRequest) (report.Line, error) {
	var folder string
	if request.Here {
		folder = w.Paths.UserFolder()
	}
	if command := strings.TrimSpace(request.Check); command != "" {
		return setCheck(ctx, w, command, folder, "")
	}
	if checks := w.Settings().Checks; len(checks) > 0 && folder == "" {
		return describeChecks(w, checks), nil
	}
	command, reason := config.ProposeCheck(w.Files, folder)
	isAgreed := command != ""
	var err error
	if isAgreed && w.Env.Terminal != nil {
		isAgreed, err = w.Env.Terminal.Confirm(ctx, "Found "+reason+". Use \""+command+"\" as the check?")
	}
	if !isAgreed || err != nil {
		return report.Skip(checkStep, "no check is set").Hint(`git session init --check "COMMAND"`), err
	}
	return setCheck(ctx, w, command, folder, " (proposed from "+reason+"; change it with --check)")
}

func describeChecks(w *workspace.Workspace, checks []task.Check) report.Line {
	var commands []string
	for _, check := range checks {
		commands = append(commands, w.MaskCommand(check.Command))
	}
	if len(w.Trust.Pending(config.ApprovalsForChecks(checks))) > 0 {
		return report.Skip(checkStep, "check: %s, from %s, not approved yet", text.List(commands), config.TeamFile).Hint("git session trust")
	}
	return report.OK(checkStep, "check: %s", text.List(commands))
}

// setCheck sets the clone's one check, or a check of a folder's own.
func setCheck(ctx context.Context, w *workspace.Workspace, command, folder, remark string) (report.Line, error) {
	shown := w.MaskCommand(command)
	if folder != "" {
		name := checkName(w, folder)
		key := "session.check." + name
		line := report.OK(checkStep, "check %s: %s%s; it runs in %s, and depends on that folder alone", name, shown, remark, folder)
		return line, cmp.Or(
			configure(ctx, w, key+".command", command),
			configure(ctx, w, key+".dir", folder),
			configure(ctx, w, "--replace-all", key+".paths", folder))
	}
	line := report.OK(checkStep, "check: %s%s", shown, remark)
	if w.Paths.UserFolder() != "" && remark == "" {
		line = report.OK(checkStep, "check: %s; it runs at the top of the work tree, not in %s", shown, w.Paths.UserFolder()).
			Hint("to run it here instead: git config --unset session.verify && " + text.CommandLine([]string{"git", "session", "init", "--here", "--check", shown}))
	}
	return line, configure(ctx, w, "session.verify", command)
}

// checkName is the folder's own name, unless a check of another place has that.
func checkName(w *workspace.Workspace, folder string) string {
	name := path.Base(folder)
	key := "session.check." + name
	isTaken := name == config.ShorthandCheck || w.Repo.Settings.Get(key+".command") != ""
	if isTaken && w.Repo.Settings.Get(key+".dir") != folder {
		return folder + "/"
	}
	return name
}
