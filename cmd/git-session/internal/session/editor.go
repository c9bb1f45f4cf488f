package session

import (
	"context"
	"os"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
)

// edit opens git's editor on a text, and returns what the user saved.
func (s *Session) edit(ctx context.Context, file, initial string) (string, error) {
	editor, err := s.repo.Command("var", "GIT_EDITOR").Text(ctx)
	if err != nil || s.env.Edit == nil {
		return "", fault.Usage("no-editor", "no editor is set").Hint("git config --global core.editor EDITOR")
	}
	if err := s.own.Write(file, []byte(initial)); err != nil {
		return "", explainWrite(err)
	}
	path := s.own.Path(file)
	if err := s.env.Edit(ctx, editor, path); err != nil {
		return "", fault.Refused("aborted", "the editor failed, so nothing was recorded: %w", err).Hint("your text is in %s", path)
	}
	saved, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer saved.Close()
	edited, err := text.Read(saved, path, MaxText)
	if err == nil {
		edited, err = s.acceptText(edited, path)
	}
	return edited, err
}
