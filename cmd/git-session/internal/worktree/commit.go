package worktree

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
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
	// Instead is committed in place of its file in the work tree. It needs Only.
	Instead *Text
	// Amend replaces HEAD. Hooks have had their say on it, and do not run again.
	Amend bool
	// HookOutput receives what git and its hooks print.
	HookOutput io.Writer
}

// A Text is the content of a file.
type Text struct{ Path, Content string }

// Commit stages the changes and runs "git commit", so that hooks and signing apply. If it
// is refused, the index is as it was.
func (t *Tree) Commit(ctx context.Context, plan CommitPlan) error {
	if plan.Instead != nil {
		return t.commitInstead(ctx, plan)
	}
	rollBack, err := t.saveIndex()
	if err != nil {
		return err
	}
	var only []string
	if plan.Only {
		only = []string{"--only", "--"}
		for _, change := range plan.Changes {
			only = append(only, ":(literal)"+change.Path)
		}
	}
	err = stage(ctx, t.repo.Command, plan.Changes)
	if err == nil {
		err = plan.command(t.repo.Runner, only...).Run(ctx)
	}
	if _, refused := errors.AsType[*git.Error](err); refused {
		return errors.Join(err, rollBack())
	}
	return err
}

// command declares the message as UTF-8, which it is. Git would only label it with
// i18n.commitEncoding, and converts it to that when it shows it.
func (p CommitPlan) command(runner git.Runner, more ...string) *git.Command {
	args := []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}
	if p.Amend {
		args = append(args, "--amend", "--no-verify", "--no-post-rewrite", "--allow-empty")
	}
	cmd := runner.Command(append(args, more...)...).WithConfig("i18n.commitEncoding=UTF-8")
	if p.Amend {
		cmd.WithoutHooks()
	}
	return cmd.WithStdin(strings.NewReader(p.Message)).WithStderr(p.HookOutput)
}

// commitInstead commits from a temporary index, as "git commit --only" does.
func (t *Tree) commitInstead(ctx context.Context, plan CommitPlan) error {
	scratch, err := t.newScratch()
	if err != nil {
		return err
	}
	defer scratch.remove()
	file := plan.Instead
	position, positionErr := t.Position(ctx)
	blob, err := t.repo.Command("hash-object", "-w", "--stdin", "--path="+file.Path).WithStdin(strings.NewReader(file.Content)).Text(ctx)
	if err := cmp.Or(positionErr, err); err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(plan.Changes), func(c Change) bool { return c.Path == file.Path })
	stageAll := func(command func(...string) *git.Command) error {
		return cmp.Or(stage(ctx, command, others), command("update-index", "--add", "--cacheinfo", "100644", blob, file.Path).Run(ctx))
	}
	if err := scratch.command("read-tree", t.History.OrEmptyTree(position.Head)).Run(ctx); err != nil {
		return err
	}
	if err := stageAll(scratch.command); err != nil {
		return err
	}
	if err := plan.command(scratch.runner).Run(ctx); err != nil {
		return err
	}
	return stageAll(t.repo.Command)
}

// saveIndex returns what puts the index back as it is now, under git's own lock.
func (t *Tree) saveIndex() (rollBack func() error, err error) {
	path := t.repo.IndexFile
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return func() error { return os.RemoveAll(path) }, nil
	}
	saved, err := os.ReadFile(path)
	return func() error {
		lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode())
		if err != nil {
			return err
		}
		_, err = lock.Write(saved)
		// Git compares the index's time with those of its files.
		if err := errors.Join(err, lock.Close(), os.Chtimes(lock.Name(), info.ModTime(), info.ModTime())); err != nil {
			return errors.Join(err, os.Remove(lock.Name()))
		}
		return os.Rename(lock.Name(), path)
	}, err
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
	out, err := t.repo.Command("ls-tree", "-z", "--full-tree", t.History.OrEmptyTree(commit), "--", file).WithEnv(literalPaths...).Text(ctx)
	if meta := strings.Fields(out); len(meta) > 2 { // mode type blob path
		return meta[2], err
	}
	return "", err
}

// literalPaths has git take each path as it is spelled.
var literalPaths = []string{"GIT_LITERAL_PATHSPECS=1"}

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
