package store

import (
	"cmp"
	"testing"

	"git-session/gitnotes/git"
)

func TestGitDoesNotSeeTemporaryFiles(t *testing.T) {
	top := t.TempDir()
	runner := git.Elsewhere(top)
	files, err := OpenFolder(top)
	if err := cmp.Or(err, runner.Command("init", "--quiet").Run(t.Context())); err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	dir, _, err := files.TempDir("docs")
	if err := cmp.Or(err, files.Write(dir+"/file", []byte("half")), files.Write("docs/whole", nil)); err != nil {
		t.Fatal(err)
	}
	added, err := runner.Command("add", "--all", "--force", "--verbose").Text(t.Context())
	if added != "add 'docs/whole'" || !files.Exists(dir+"/file") {
		t.Errorf("git added %q, with error %v", added, err)
	}
}
