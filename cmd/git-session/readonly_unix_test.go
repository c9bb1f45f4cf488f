//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestReadOnlyGitDirectory is an agent's sandbox: reads work, even with no index
// and a rewound ref, and a write says where to turn.
func TestReadOnlyGitDirectory(t *testing.T) {
	root, err := os.MkdirTemp("", "read-only")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(root)
	w := newWorld(t, root, "a")
	w.sh("a", "git session verify -- true && git session note acknowledged && git update-ref -d refs/notes/session && rm -r .git/session/index && echo two >app.txt")
	w.sh(".", `cp "$(command -v git-session)" . && git config --global safe.directory '*' && chmod -R a+rX . && chmod -R a-w a/.git`)
	defer w.sh(".", "chmod -R u+w a/.git")

	run := func(args ...string) (string, error) {
		cmd := w.command("a", append([]string{filepath.Join(root, "git-session")}, args...)...)
		if os.Getuid() == 0 { // root may write anywhere
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := run("start", "--no-fetch"); err != nil || !strings.Contains(out, "acknowledged") || !strings.Contains(out, "app.txt has changed") {
		t.Errorf("start: %v\n%s", err, out)
	}
	out, err := run("note", "refused")
	if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 3 || !strings.Contains(out, "git session mcp") {
		t.Errorf("note: %v\n%s", err, out)
	}
}
