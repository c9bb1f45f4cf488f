package remote

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// maxAsked bounds the branches that the remote is asked about at once, and maxRemembered its answers.
const (
	maxAsked      = 50
	maxRemembered = 200
)

// AskAbout learns where some branches are on the remote, quickly and without a prompt. With
// no answer, what was known stays.
func AskAbout(ctx context.Context, w *workspace.Workspace, names []string) error {
	from := w.Remotes().Fetch
	if from == "" || len(names) == 0 {
		return nil
	}
	branches, err := w.Tree.Branches(ctx, []string{from})
	if err != nil {
		return err
	}
	var watched []seen
	for _, name := range list.First(record.Distinct(names), maxAsked) {
		watched = append(watched, seen{Ref: "refs/heads/" + name, Tracking: "refs/remotes/" + from + "/" + name, Tracked: branches[name].Tracked})
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	answers := askBranches(ctx, w.Tree, from, watched)
	updateContact(ctx, w, func(c *contact) { c.learn(answers) })
	return nil
}

func (c *contact) learn(answers []seen) {
	for _, answer := range answers {
		if i := slices.IndexFunc(c.Branches, func(old seen) bool { return old.Tracking == answer.Tracking }); i >= 0 {
			answer.WasThere = c.Branches[i].wasThere()
			c.Branches = slices.Delete(c.Branches, i, i+1)
		}
		c.Branches = append(c.Branches, answer)
	}
	c.Branches = c.Branches[max(0, len(c.Branches)-maxRemembered):]
}

func (s seen) wasThere() bool { return s.WasThere || s.Tip != "" || s.Tracked != "" }

// A Word is what the remote last said of a branch. Tip is empty if it did not have it.
type Word struct {
	Tip      string
	WasThere bool
}

// Words returns the remote's last word on each branch, by name, unless a fetch has overtaken it.
func Words(w *workspace.Workspace, branches map[string]worktree.Branch) map[string]Word {
	words := make(map[string]Word)
	for _, s := range lastContact(w).Branches {
		name, isOurs := strings.CutPrefix(s.Tracking, "refs/remotes/"+w.Remotes().Fetch+"/")
		switch tracked := branches[name].Tracked; {
		case !isOurs:
		case tracked == s.Tracked:
			words[name] = Word{Tip: s.Tip, WasThere: s.wasThere()}
		case tracked == "": // it was pruned
			words[name] = Word{WasThere: true}
		}
	}
	return words
}
