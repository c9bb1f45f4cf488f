package workspace

import (
	"context"
	"os"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
)

// The files that the editor is given, in the worktree's directory.
const (
	HandoffForm = "HANDOFF_EDITMSG"
	NoteForm    = "NOTE_EDITMSG"
	BriefForm   = "BRIEF_EDITMSG.md"
)

// Edit opens git's editor on a text, and returns what the user saved.
func (w *Workspace) Edit(ctx context.Context, file, initial string) (string, error) {
	editor, err := w.Repo.Command("var", "GIT_EDITOR").Text(ctx)
	if err != nil || w.Env.Edit == nil {
		return "", fault.Usage("no-editor", "no editor is set").Hint("git config --global core.editor EDITOR")
	}
	if err := w.WorktreeDir.Write(file, []byte(initial)); err != nil {
		return "", ExplainWrite(err)
	}
	path := w.WorktreeDir.Path(file)
	if err := w.Env.Edit(ctx, editor, path); err != nil {
		return "", fault.Refused("aborted", "the editor failed, so nothing was recorded: %w", err).Hint("your text is in %s", path)
	}
	saved, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer saved.Close()
	edited, err := text.Read(saved, path, MaxText)
	if err == nil {
		edited, err = w.acceptText(edited, path)
	}
	return edited, err
}
