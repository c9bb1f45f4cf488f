package ops

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// ask offers the open items to a user who names none.
func (r *DoneRequest) ask(ctx context.Context, w *workspace.Workspace) error {
	if w.Env.Terminal == nil || r.Item+string(r.New) != "" || r.Rechecked {
		return nil
	}
	view, err := load.Current(ctx, w)
	if err != nil {
		return err
	}
	var choices workspace.Choices
	var ids []string
	for _, item := range slices.Concat(view.Open(), view.Unmarked()) {
		ids = append(ids, item.Key)
		choices = append(choices, workspace.Choice{Name: strconv.Itoa(len(ids)), Meaning: text.Shorten(item.Text(), 200)})
	}
	if len(ids) == 0 {
		return fault.Usage("usage", "no item is open").Hint(`git session done --new "what was done"`)
	}
	chosen, err := w.Env.Terminal.Choose(ctx, "Which item is done?", choices)
	if number, _ := strconv.Atoi(chosen); number > 0 {
		r.Item = ids[number-1]
		return nil
	}
	return cmp.Or(err, error(fault.Refused("aborted", "no item was chosen, so nothing was recorded").Hint("git session done ITEM")))
}

// ask opens the editor for a user who gives no text.
func (r *NoteRequest) ask(ctx context.Context, w *workspace.Workspace) error {
	if w.Env.Terminal == nil || r.Text != "" || r.Next != "" {
		return nil
	}
	const help = "# Write the note above this line. An empty one stops here."
	edited, err := w.Edit(ctx, workspace.NoteForm, "\n\n"+help+"\n")
	if err != nil {
		return err
	}
	_ = w.WorktreeDir.Remove(workspace.NoteForm) // it is only a copy
	r.Text = workspace.Text(strings.TrimSpace(strings.Replace(edited, help, "", 1)))
	if r.Text == "" {
		return fault.Refused("aborted", "the note is empty, so nothing was recorded").Hint(`git session note "what was done"`)
	}
	return nil
}
