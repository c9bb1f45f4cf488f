package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes/git"
)

// Status is what "git status" reports.
type Status struct {
	// Upstream is empty if the branch has none, or if it is gone.
	Upstream      string
	Ahead, Behind int
	Changes       []Change
}

// A Change is a file that differs from HEAD.
type Change struct {
	Path      string
	Staged    bool
	Unstaged  bool // untracked files too
	Untracked bool
	Added     bool // not in HEAD
	Deleted   bool // not in the work tree
	// IntentToAdd marks a file of "git add -N", whose content is not staged.
	IntentToAdd bool
	// Nested marks a submodule or another repository, whose files we cannot commit.
	Nested bool
	// InsideOnly marks a submodule that is at the recorded commit, with changes of its own.
	InsideOnly bool
	// Unmerged marks a conflict that has not been resolved.
	Unmerged bool

	// Head and Index are its versions there. For a conflict, both are our side.
	Head, Index vault.Version
}

// Committable leaves out the changes that only a commit inside another repository can hold.
func Committable(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.InsideOnly || c.Nested && c.Untracked })
}

// Paths returns the paths of changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

func readStatus(ctx context.Context, runner git.Runner) (Status, error) {
	// Without GIT_OPTIONAL_LOCKS=0, status rewrites the index.
	out, err := runner.Command("status", "--porcelain=v2", "-z", "--branch", "--ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none").WithEnv("GIT_OPTIONAL_LOCKS=0").Text(ctx)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(out), nil
}

func version(mode, blob string) vault.Version {
	if mode == "000000" {
		return vault.Version{}
	}
	return vault.Version{Mode: mode, ID: blob}
}

func parseStatus(out string) Status {
	var status Status
	var upstream string
	removed := make(map[string]int) // from the index; they may come again as untracked
	for _, line := range git.Fields(out) {
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "#":
			if name, ok := strings.CutPrefix(rest, "branch.upstream "); ok {
				upstream = name
			} else if _, err := fmt.Sscanf(rest, "branch.ab +%d -%d", &status.Ahead, &status.Behind); err == nil {
				status.Upstream = upstream
			}
		case "1": // XY sub mH mI mW hH hI path
			f := strings.SplitN(rest, " ", 8)
			change := Change{
				Path:        f[7],
				Staged:      f[0][0] != '.',
				Unstaged:    f[0][1] != '.',
				Added:       f[2] == "000000",
				Deleted:     f[4] == "000000",
				IntentToAdd: f[0][1] == 'A',
				Nested:      f[1][0] == 'S',
				InsideOnly:  f[0] == ".M" && strings.HasPrefix(f[1], "S."),
			}
			change.Head = version(f[2], f[5])
			change.Index = version(f[3], f[6])
			if f[0][0] == 'D' {
				removed[change.Path] = len(status.Changes)
			}
			status.Changes = append(status.Changes, change)
		case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
			f := strings.SplitN(rest, " ", 10)
			status.Changes = append(status.Changes, Change{
				Path:     f[9],
				Unstaged: true,
				Unmerged: true,
				Deleted:  f[5] == "000000",
				Head:     version(f[3], f[7]),
				Index:    version(f[3], f[7]),
			})
		case "?":
			path, nested := strings.CutSuffix(rest, "/")
			if i, again := removed[path]; again {
				c := &status.Changes[i]
				c.Unstaged = true
				c.Untracked = true
				c.Deleted = false
				continue
			}
			status.Changes = append(status.Changes, Change{Path: path, Unstaged: true, Untracked: true, Added: true, Nested: nested})
		}
	}
	return status
}
