package setup

import (
	"cmp"
	"context"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/gitinfo"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/workspace"
)

const footprintStep = "footprint"

func (r InitRequest) mode() config.Mode {
	switch {
	case r.Private:
		return config.Private
	case r.NotesOnly:
		return config.NotesOnly
	}
	return ""
}

// offerModes asks only at a clone's first init, and if no setting has chosen.
func offerModes(ctx context.Context, w *workspace.Workspace) (config.Mode, error) {
	if w.Env.Terminal == nil || w.Repo.Settings.Get(driverKey) != "" || w.Policy().IsQuiet() {
		return "", nil
	}
	chosen, err := w.Env.Terminal.Choose(ctx, "What may the project see of your sessions? Enter keeps them shared.", workspace.Choices{
		{Name: string(config.Shared), Meaning: "end commits " + w.Settings().HandoffFile + ", and pushes the branch and notes"},
		{Name: string(config.NotesOnly), Meaning: "end pushes the branch and notes, and adds nothing to commits"},
		{Name: string(config.Private), Meaning: "nothing: for a project that is someone else's"},
	})
	return config.Mode(chosen), err
}

// setMode leaves the settings as they are for no mode.
func setMode(ctx context.Context, w *workspace.Workspace, wanted config.Mode) ([]report.Line, error) {
	var err error
	switch wanted {
	case config.Private:
		err = configure(ctx, w, config.PrivateKey, "true")
	case config.NotesOnly:
		err = cmp.Or(configure(ctx, w, config.TrailersKey, "false"), configure(ctx, w, config.CommitHandoffKey, "false"), unset(ctx, w, config.PrivateKey))
	case config.Shared:
	}
	wasPrivate := w.Policy().IsPrivate()
	if err := cmp.Or(err, w.ReloadSettings(ctx), w.GuardPrivacy(ctx)); err != nil {
		return nil, err
	}
	return append(footprintLines(w), exposureLines(w, wasPrivate)...), nil
}

// unsetMode undoes one mode, or with none, both.
func unsetMode(ctx context.Context, w *workspace.Workspace, unwanted config.Mode) ([]report.Line, error) {
	before := w.Policy()
	name, err := w.Task(ctx)
	if err == nil && before.IsQuiet() {
		err = handofffile.Clear(ctx, w, name)
	}
	if unwanted != config.NotesOnly {
		err = cmp.Or(err, unset(ctx, w, config.PrivateKey))
	}
	// Without the other, session.commitHandoff is not our doing.
	if _, isSet := w.Repo.Settings.Lookup(config.TrailersKey); isSet && unwanted != config.Private {
		err = cmp.Or(err, unset(ctx, w, config.TrailersKey), unset(ctx, w, config.CommitHandoffKey))
	}
	if err := cmp.Or(err, w.ReloadSettings(ctx), w.GuardPrivacy(ctx)); err != nil {
		return nil, err
	}
	lines := footprintLines(w)
	if w.Policy().IsPrivate() && unwanted != config.NotesOnly {
		lines = []report.Line{report.Skip(footprintStep, "still private, by a setting from outside this clone").Hint("for this clone alone: git config session.private false")}
	}
	if !w.Policy().IsQuiet() {
		err = gitinfo.ExcludedHandoffs(w.Repo).Set()
	}
	if len(lines) == 0 && (unwanted != "" || before.IsQuiet()) {
		lines = append(lines, report.OK(footprintStep, "shared: end commits %s, and pushes the branch and the notes", w.Settings().HandoffFile))
	}
	return append(lines, exposureLines(w, before.IsPrivate())...), err
}

// footprintLines are empty for the default.
func footprintLines(w *workspace.Workspace) []report.Line {
	settings := w.Settings()
	var line report.Line
	switch notes := w.Remotes().Notes; {
	case w.Policy().IsPrivate() && notes == "":
		line = report.OK(footprintStep, "private: nothing is pushed, and nothing of ours is committed or shows in git status").
			Hint(remote.OwnRemoteHint)
	case w.Policy().IsPrivate():
		line = report.OK(footprintStep, "private: the notes go to %s alone, and nothing of ours is committed or shows in git status", notes)
	case settings.Policy.IsJujutsu:
		line = report.OK(footprintStep, "Jujutsu makes the commits here: end commits nothing, and pushes only the notes")
	case settings.Policy.IsQuiet():
		line = report.OK(footprintStep, "notes only: the notes are pushed, and nothing of ours is committed or shows in git status")
	default:
		return nil
	}
	return []report.Line{line}
}

// exposureLines warn that what was recorded in private is about to be shared.
func exposureLines(w *workspace.Workspace, wasPrivate bool) []report.Line {
	if !wasPrivate || w.Policy().IsPrivate() || w.Remotes().Notes == "" {
		return nil
	}
	return []report.Line{report.Skip(footprintStep, "no longer private: the next end or sync pushes all the notes to %s, the earlier ones too", w.Remotes().Notes).
		Hint("to see them first: git session sync --dry-run")}
}
