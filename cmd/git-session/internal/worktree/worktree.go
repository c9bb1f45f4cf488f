// Package worktree looks at a work tree and its history: what is uncommitted,
// what the files contain, and what happened since a commit. It also makes
// commits and snapshots.
//
// Looking writes no object and leaves the index alone.
package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/gitnotes/git"
)

// A Tree is one worktree of a repository.
type Tree struct {
	repo *git.Repository
	// dir holds this worktree's caches and snapshots.
	dir *local.Dir
}

// New returns the work tree of repo, which keeps its own files in dir.
func New(repo *git.Repository, dir *local.Dir) *Tree { return &Tree{repo, dir} }

func (t *Tree) path(file string) string {
	return filepath.Join(t.repo.WorkTree, filepath.FromSlash(file))
}

// A Position is where HEAD is.
type Position struct {
	Head string // empty before the first commit
	// Branch is the one checked out or being rebased, or empty.
	Branch string
	// Operation is the git command that is half done, such as "rebase", or empty.
	Operation string
}

// Position returns where HEAD is. It normally starts no process.
func (t *Tree) Position(ctx context.Context) (Position, error) {
	var p Position
	ref, err := t.repo.SymbolicRef(ctx, "HEAD")
	switch {
	case err != nil:
		return p, err
	case ref != "":
		p.Head, err = t.repo.Ref(ctx, ref)
	default:
		p.Head, err = t.repo.Resolve(ctx, "HEAD")
		ref = t.gitFile("rebase-merge/head-name") + t.gitFile("rebase-apply/head-name")
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		p.Branch = branch
	}
	p.Operation = t.operation(ctx)
	return p, err
}

func (t *Tree) gitFile(name string) string {
	data, _ := os.ReadFile(filepath.Join(t.repo.GitDir, name))
	return strings.TrimSpace(string(data))
}

func (t *Tree) operation(ctx context.Context) string {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(t.repo.GitDir, name))
		return err == nil
	}
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"BISECT_LOG", "bisect"},
	} {
		if exists(sign[0]) {
			return sign[1]
		}
	}
	// With reftable these are not files, but their message is.
	if exists("MERGE_MSG") {
		for _, sign := range [][2]string{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
			if id, _ := t.repo.Resolve(ctx, sign[0]); id != "" {
				return sign[1]
			}
		}
	}
	return ""
}

// EarlierNames returns the names that a branch had before "git branch -m", the
// latest first.
func (t *Tree) EarlierNames(ctx context.Context, branch string) ([]string, error) {
	const renamed = "Branch: renamed refs/heads/" // git does not translate its reflog
	log, err := os.ReadFile(filepath.Join(t.repo.CommonDir, "logs", "refs", "heads", filepath.FromSlash(branch)))
	newestFirst := err != nil
	if newestFirst && t.repo.Settings.Get("extensions.refstorage") != "" {
		log, err = t.repo.Command("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "refs/heads/"+branch, "--").Output(ctx)
		if err != nil {
			return nil, err
		}
	}
	var names []string
	for line := range strings.Lines(string(log)) {
		if _, rest, ok := strings.Cut(line, renamed); ok {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	if !newestFirst {
		slices.Reverse(names)
	}
	return names, nil
}

// DefaultBranch returns the name of a remote's main branch, and the ref that best
// tells where it is. Both are empty if there is no telling.
func (t *Tree) DefaultBranch(ctx context.Context, remote string) (name, ref string) {
	tracking := "refs/remotes/" + remote + "/"
	if remote != "" {
		if ref, _ := t.repo.SymbolicRef(ctx, tracking+"HEAD"); strings.HasPrefix(ref, tracking) {
			return strings.TrimPrefix(ref, tracking), ref
		}
	}
	for _, prefix := range []string{tracking, "refs/heads/"} {
		for _, name := range []string{t.repo.Settings.Get("init.defaultbranch"), "main", "master", "trunk"} {
			if name == "" || prefix == tracking && remote == "" {
				continue
			}
			if id, _ := t.repo.Ref(ctx, prefix+name); id != "" {
				return name, prefix + name
			}
		}
	}
	return "", ""
}

// BranchTip returns the commit of a local branch, else that of its counterpart on
// a remote, or "" if the branch is gone.
func (t *Tree) BranchTip(ctx context.Context, branch string, remotes []string) string {
	tip, _ := t.repo.Ref(ctx, "refs/heads/"+branch)
	for i := 0; tip == "" && i < len(remotes); i++ {
		tip, _ = t.repo.Ref(ctx, "refs/remotes/"+remotes[i]+"/"+branch)
	}
	return tip
}

// CheckedOutAt returns the path of the worktree that has a branch, or "".
func (t *Tree) CheckedOutAt(ctx context.Context, branch string) string {
	out, _ := t.repo.Command("for-each-ref", "--format=%(refname) %(worktreepath)", "refs/heads/"+branch).Text(ctx)
	line, _, _ := strings.Cut(out, "\n")
	if path, found := strings.CutPrefix(line, "refs/heads/"+branch+" "); found {
		return path
	}
	return ""
}

// IsIgnored reports whether git ignores an untracked file.
func (t *Tree) IsIgnored(ctx context.Context, file string) bool {
	return t.repo.Command("check-ignore", "--quiet", "--", "./"+file).Run(ctx) == nil
}

// BranchTips is BranchTip for every branch, in one process.
func (t *Tree) BranchTips(ctx context.Context) (map[string]string, error) {
	out, err := t.repo.Command("for-each-ref", "--sort=-refname", "--format=%(objectname) %(refname)", "refs/heads/", "refs/remotes/").Text(ctx)
	tips := make(map[string]string)
	for line := range strings.SplitSeq(out, "\n") { // local branches come last, and win
		tip, ref, _ := strings.Cut(line, " ")
		branch, isLocal := strings.CutPrefix(ref, "refs/heads/")
		if !isLocal {
			_, branch, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		tips[branch] = tip
	}
	return tips, err
}
