package worktree

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/task"
)

// AddedTodos returns the TODO and FIXME lines that uncommitted work adds. It starts git
// only if a changed file has one.
func (t *Tree) AddedTodos(ctx context.Context, work []Change) (todos []task.CodeTodo, err error) {
	const maxFiles = 100
	var now []task.CodeTodo
	old := make(map[string]bool)
	for _, change := range list.First(work, maxFiles) {
		content, _ := t.ReadText(change.Path)
		found := task.TodosIn(change.Path, content)
		now = append(now, found...)
		if change.Head.Exists() && (len(found) > 0 || change.Deleted) { // a deleted file may have been renamed
			before, err := t.History.Object(ctx, change.Head.ID)
			if err != nil {
				return nil, err
			}
			for _, todo := range task.TodosIn(change.Path, before.Blob) {
				old[todo.Text] = true
			}
		}
	}
	return slices.DeleteFunc(now, func(todo task.CodeTodo) bool { return old[todo.Text] }), nil
}
