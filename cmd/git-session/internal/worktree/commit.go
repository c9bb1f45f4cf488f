package worktree

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/vault"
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

// Commit has "git commit" stage the changes and commit them, so that hooks and signing apply.
// Git holds the index meanwhile, and leaves it right however the commit ends.
func (t *Tree) Commit(ctx context.Context, plan CommitPlan) error {
	scratch, err := t.newScratch()
	if err != nil {
		return err
	}
	defer scratch.remove()
	if plan.Instead != nil {
		return t.commitInstead(ctx, scratch, plan)
	}
	options, err := plan.pathOptions(filepath.Join(scratch.dir, "paths"))
	if err != nil {
		return err
	}
	err = t.IntendToAdd(ctx, plan.newPaths())
	if err == nil {
		err = plan.command(t.repo.Runner, options...).Run(ctx)
	}
	if err != nil {
		return errors.Join(err, t.withdrawIntent(context.WithoutCancel(ctx), plan))
	}
	return nil
}

// newPaths returns the files that git has to be told of before it will commit them.
func (p CommitPlan) newPaths() (paths []string) {
	for _, change := range p.Changes {
		if !change.Deleted && !change.Index.Exists() && !change.IntentToAdd {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// displaced returns the deleted files whose folder has become a new file, or that have become
// the folder of one. Git drops them from the index when it is told of the new file.
func (p CommitPlan) displaced() map[string]vault.Version {
	isNew := make(map[string]bool)
	holdsNew := make(map[string]bool)
	for _, file := range p.newPaths() {
		isNew[file] = true
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			holdsNew[dir] = true
		}
	}
	displaced := make(map[string]vault.Version)
	for _, change := range p.Changes {
		clashes := holdsNew[change.Path]
		for dir := path.Dir(change.Path); dir != "."; dir = path.Dir(dir) {
			clashes = clashes || isNew[dir]
		}
		if clashes && change.Index.Exists() {
			displaced[change.Path] = change.Index
		}
	}
	return displaced
}

// pathOptions lists in a file the paths that git is to stage, so that nothing is committed
// which the user was not shown.
func (p CommitPlan) pathOptions(file string) ([]string, error) {
	displaced := p.displaced()
	var paths []string
	for _, change := range p.Changes {
		needsStaging := change.Unstaged && !displaced[change.Path].Exists()
		if p.Only || needsStaging {
			paths = append(paths, change.Path)
		}
	}
	var options []string
	switch {
	case p.Only:
		options = []string{"--only"}
	case len(paths) > 0:
		options = []string{"--include"}
	}
	return append(options, "--pathspec-file-nul", "--pathspec-from-file="+file), os.WriteFile(file, []byte(pathspecs(paths)), 0o600)
}

// withdrawIntent undoes [Tree.IntendToAdd] after a commit has failed. It leaves the files that
// someone has staged or committed since.
func (t *Tree) withdrawIntent(ctx context.Context, plan CommitPlan) error {
	isNew := make(map[string]bool)
	for _, file := range plan.newPaths() {
		isNew[file] = true
	}
	if len(isNew) == 0 {
		return nil
	}
	status, err := readStatus(ctx, t.repo.Runner)
	if err != nil {
		return err
	}
	displaced := plan.displaced()
	var entries []IndexEntry
	for _, change := range status.Changes {
		if change.IntentToAdd && isNew[change.Path] {
			entries = append(entries, IndexEntry{Path: change.Path})
		} else if before := displaced[change.Path]; before.Exists() && !change.Index.Exists() {
			entries = append(entries, IndexEntry{Path: change.Path, Version: before})
		}
	}
	return t.SetIndex(ctx, entries)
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
func (t *Tree) commitInstead(ctx context.Context, scratch *scratch, plan CommitPlan) error {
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
	ctx = context.WithoutCancel(ctx) // the commit is made, and the index has to follow it
	return stageAll(t.repo.Command)
}

// stage adds exactly these changes to an index.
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
