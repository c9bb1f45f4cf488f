package worktree

import (
	"crypto/sha1"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-session/gitnotes/git"
)

// repositoryAfter returns a repository with one commit, in which a script has run.
func repositoryAfter(t testing.TB, format, script string) *git.Repository {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	shell := exec.CommandContext(t.Context(), "sh", "-ec", `
		git init -q --object-format=`+format+`
		git config user.name Dev; git config user.email dev@example.com
		mkdir in out
		for name in a ab abc abcd abcde abcdef abcdefg abcdefgh 'in/日本 語' out/far; do echo "$name" >"$name"; done
		chmod +x ab; ln -s a link
		git add .; git commit -qm First
		blob=$(git rev-parse HEAD:a)
		`+script)
	shell.Dir = dir
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, err := git.Elsewhere(dir).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestTheIndexIsListedAsGitListsIt(t *testing.T) {
	for _, c := range []struct {
		name, script string
		needsGit     bool
	}{
		{name: "every padding and mode"},
		{name: "empty", script: "git read-tree --empty"},
		{name: "submodule", script: "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub"},
		{name: "hidden edits", script: "git update-index --assume-unchanged a ab; git update-index --skip-worktree ab abc; rm ab abc"},
		{name: "intent to add", script: "echo new >new; git add -N new"},
		{name: "conflict", script: `printf "0 $blob\ta\n100755 $blob 2\ta\n100644 $blob 3\ta\n" | git update-index --index-info`},
		{name: "a path too long for its length field", script: "git update-index --add --cacheinfo 100644,$blob," + strings.Repeat("deep/", 900) + "file"},
		{name: "optional extensions", script: "git -c index.recordEndOfIndexEntries=true update-index --untracked-cache"},
		{name: "version 4", script: "git update-index --index-version 4", needsGit: true},
		{name: "split", script: "git update-index --split-index", needsGit: true},
		{name: "sparse", script: "git sparse-checkout init --cone --sparse-index; git sparse-checkout set in", needsGit: true},
		{name: "absent", script: "rm .git/index", needsGit: true},
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(c.name+"/"+format, func(t *testing.T) {
				repo := repositoryAfter(t, format, c.script)
				want, err := listThroughGit(t.Context(), repo.Command)
				if err != nil {
					t.Fatal(err)
				}
				got, err := listIndex(t.Context(), repo)
				if err != nil || !slices.Equal(got.files, want.files) || !slices.Equal(got.hidden, want.hidden) {
					t.Errorf("got %v, %v\nwant %v", got, err, want)
				}
				repo.Dir = filepath.Join(repo.Dir, "nowhere") // no process can start there
				if _, err := listIndex(t.Context(), repo); (err != nil) != c.needsGit {
					t.Errorf("without git: %v, though needsGit is %v", err, c.needsGit)
				}
			})
		}
	}
}

func FuzzDecodeIndex(f *testing.F) {
	index, err := os.ReadFile(repositoryAfter(f, "sha1", "git update-index --skip-worktree ab").IndexFile)
	if err != nil {
		f.Fatal(err)
	}
	for size := len(index); size > 0; size -= 61 {
		f.Add(index[:size])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, isPlain := decodeIndex(data, sha1.Size)
		for _, f := range l.files {
			if isPlain && (!git.IsObjectID(f.blob) || !strings.Contains(string(data), f.path+"\x00")) {
				t.Fatalf("%+v is not in the data", f)
			}
		}
	})
}
