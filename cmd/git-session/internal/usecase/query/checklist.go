package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// A Checklist is a task's items, as they stand.
type Checklist struct {
	packet.Checklist
	view *task.View
}

// ListItems judges every item and acceptance criterion.
func ListItems(ctx context.Context, w *workspace.Workspace) (*Checklist, error) {
	view, err := load.Current(ctx, w)
	if err != nil {
		return nil, err
	}
	return &Checklist{packet.ChecklistOf(view), view}, nil
}

func (c *Checklist) String() string {
	if c.Tally.Total == 0 && len(c.Items) == 0 {
		return "The checklist is empty. Add to it with: git session todo \"an item\"\n"
	}
	var out strings.Builder
	for _, item := range slices.Concat(c.view.Items, c.view.Unmarked()) {
		box := "[ ]"
		if item.CountsAsDone() {
			box = "[x]"
		}
		fmt.Fprintf(&out, "%s  %s %s\n", record.Short(item.Key), box, itemLine(packet.ItemOf(c.view, item)))
	}
	return out.String() + c.Tally.String() + "\n"
}

func itemLine(item packet.Item) string {
	remarks := []string{item.Flag, item.Why, item.Taken}
	if item.State == task.Blocked || item.State == task.Skipped {
		remarks[0] = string(item.State)
	}
	if item.Feedback {
		remarks = append(remarks, "feedback, to be done first")
	}
	if item.Criterion {
		remarks = append(remarks, "a criterion")
	}
	line := text.OneLine(item.Text)
	if remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }); len(remarks) > 0 {
		line += " (" + text.OneLine(strings.Join(remarks, "; ")) + ")"
	}
	return line
}
