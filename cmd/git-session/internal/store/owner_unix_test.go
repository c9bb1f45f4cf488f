//go:build unix

package store

import (
	"os"
	"syscall"
	"testing"

	"git-session/gitnotes/git"
)

func TestRootLeavesFilesToTheOwner(t *testing.T) {
	const nobody = 65534
	gitDir := t.TempDir()
	if err := os.Chown(gitDir, nobody, nobody); err != nil {
		t.Skip("only root can give a directory away")
	}
	dir, err := Open(new(git.Repository), gitDir)
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	if err := dir.Write("cache/file", nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".", "cache", "cache/file"} {
		info, err := dir.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		if user := info.Sys().(*syscall.Stat_t).Uid; user != nobody {
			t.Errorf("%s belongs to %d", name, user)
		}
	}
}
