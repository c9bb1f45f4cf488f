package worktree

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"git-session/gitnotes/git"
)

// A CommitPlan says what to commit.
type CommitPlan struct {
	Message string
	Changes []Change
	// Only leaves out whatever else is staged.
	Only bool
	// Amend replaces HEAD. Hooks have had their say on it, and do not run again.
	Amend bool
	// HookOutput receives what git and its hooks print.
	HookOutput io.Writer
}

// Commit stages the changes and runs "git commit", so that hooks and signing apply.
func (t *Tree) Commit(ctx context.Context, plan CommitPlan) error {
	if err := stage(ctx, t.repo.Command, plan.Changes); err != nil {
		return err
	}
	args := []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}
	if plan.Amend {
		args = append(args, "--amend", "--no-verify", "--no-post-rewrite", "--allow-empty")
	}
	if plan.Only {
		args = append(args, "--only", "--")
		for _, change := range plan.Changes {
			args = append(args, ":(literal)"+change.Path)
		}
	}
	return t.repo.Command(args...).WithStdin(strings.NewReader(plan.Message)).WithStderr(plan.HookOutput).Run(ctx)
}

// stage adds exactly these changes to an index, so that nothing is committed
// which the user was not shown.
func stage(ctx context.Context, command func(...string) *git.Command, changes []Change) error {
	for _, step := range []struct {
		deleted bool
		options []string
	}{{true, []string{"--force-remove"}}, {false, []string{"--add", "--remove", "--replace"}}} {
		var paths strings.Builder
		for _, change := range changes {
			if change.Deleted == step.deleted {
				paths.WriteString(change.Path + "\x00")
			}
		}
		if paths.Len() == 0 {
			continue
		}
		args := slices.Concat([]string{"update-index"}, step.options, []string{"-z", "--stdin"})
		if err := command(args...).WithStdin(strings.NewReader(paths.String())).Run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Message returns a commit's message.
func (t *Tree) Message(ctx context.Context, commit string) (string, error) {
	out, err := t.repo.Command(logArgs("--format=%B", "--max-count=1", commit, "--")...).Text(ctx)
	return strings.TrimSuffix(out, "\x00"), err
}

// FileAt returns a file's content in a commit, and whether it is there.
func (t *Tree) FileAt(ctx context.Context, commit, file string) (content string, found bool, err error) {
	blob, err := t.blobAt(ctx, commit, file)
	if blob == "" || err != nil {
		return "", false, err
	}
	out, err := t.repo.Command("cat-file", "--filters", commit+":"+file).Output(ctx)
	return string(out), true, err
}

// blobAt returns "" only if the commit has no such file. Resolving COMMIT:FILE would
// say the same of a tree that cannot be read.
func (t *Tree) blobAt(ctx context.Context, commit, file string) (string, error) {
	out, err := t.repo.Command("ls-tree", "-z", "--full-tree", t.orEmptyTree(commit), "--", file).WithEnv(literalPaths...).Text(ctx)
	if meta := strings.Fields(out); len(meta) > 2 { // mode type blob path
		return meta[2], err
	}
	return "", err
}

// literalPaths has git take each path as it is spelled, whatever the user's
// environment says.
var literalPaths = []string{"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}

// Differing returns those of a few files that are not as they are in head, staged
// or not. Unlike status, it also sees files outside a sparse checkout.
func (t *Tree) Differing(ctx context.Context, head string, paths []string) ([]Change, error) {
	var changes []Change
	for _, path := range paths {
		committed, err := t.blobAt(ctx, head, path)
		if err != nil {
			return nil, err
		}
		if _, err := os.Lstat(t.path(path)); err != nil {
			if committed != "" {
				changes = append(changes, Change{Path: path, Deleted: true})
			}
			continue
		}
		hashed, err := t.hash(ctx, []file{{path, "100644", committed}})
		if err != nil {
			return nil, err
		}
		if hashed[0].blob != committed {
			changes = append(changes, Change{Path: path})
		}
	}
	return changes, nil
}
